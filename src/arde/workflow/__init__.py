"""The one path from files to results, insights and report. Every front end calls it."""
