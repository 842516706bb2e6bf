"""`arde app`: projects on disk, and the local server through which its page works on them."""
