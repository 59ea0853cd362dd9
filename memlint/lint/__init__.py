"""Runs the rules, compares snapshots, suppresses findings and applies fixes."""
