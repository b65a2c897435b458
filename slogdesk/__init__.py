"""SlogDesk learns extraction patterns from texts, and classifies and extracts with them."""
