"""What several benchmarks, and the fault tests, stand on."""
