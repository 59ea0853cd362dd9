"""The one door to git: repositories, snapshots and the log."""
