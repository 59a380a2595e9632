"""What compare-peers.py runs: the benchmark's rows and the examples, done by other libraries."""
