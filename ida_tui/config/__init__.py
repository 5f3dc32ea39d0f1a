"""Accounts, profiles, secrets and folders."""
