"""Reads each type of file as numbered rows: CSV, Excel, JSON and Parquet."""
