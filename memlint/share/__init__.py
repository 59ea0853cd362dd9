"""Carrying memory between machines and teammates."""
