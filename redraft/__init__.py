"""Redraft's library. Only the names exported here are a public interface."""
