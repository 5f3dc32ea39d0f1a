"""What reads the service and archives its replies. It is loaded with the first connection, after the first frame."""
