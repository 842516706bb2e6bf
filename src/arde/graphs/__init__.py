"""Working on ONNX graphs, without PyTorch."""
