"""Labels, and the queues and samples that ask for them."""
