"""Search the web, fetch pages and clean them."""
