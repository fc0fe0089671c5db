"""What the markup of templates and components uses."""
