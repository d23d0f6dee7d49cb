"""What the sections share: settings, builds, measurements, counts and tables."""
