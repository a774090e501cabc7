def area(w, h):
    raise NotImplementedError


def perimeter(w, h):
    raise NotImplementedError
