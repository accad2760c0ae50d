from installing import prefix

__all__ = ["prefix"]
