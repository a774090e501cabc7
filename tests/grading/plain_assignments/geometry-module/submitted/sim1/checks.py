def expect(got, wanted):
    assert abs(got - wanted) < 1e-9, f'got {got}, wanted {wanted}'
