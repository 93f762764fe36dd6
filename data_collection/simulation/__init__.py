"""Made-up logs and simulated workers, to rehearse a study and to test the server."""
