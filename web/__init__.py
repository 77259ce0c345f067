"""Holds the HTTP routes and middleware beside the Streamlit pages."""
