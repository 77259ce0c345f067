"""Plotly figures, and the cards that hold them. Only `cards`, `headline` and `clicks` call Streamlit."""
