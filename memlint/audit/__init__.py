"""What history says about memory: its events, who wrote what, and what a change will make the agent believe."""
