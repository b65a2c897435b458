"""The learners: AutoSlog, AutoSlog-TS, web learning and the weighted method."""
