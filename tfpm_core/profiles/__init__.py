"""Evolutionary profiles: PSI-BLAST's PSSMs and HH-suite's HMMs."""
