"""A sample of PyTorch's table of operators. operator_table.py runs the whole."""

import operator_table


def test_a_sample_of_the_table_agrees_with_the_cpu(tmp_path):
    results = tmp_path / "results.jsonl"
    # PyTorch compiles these when they are first used, which takes seconds.
    quick = "^(?!.*(special|jiterator|gamma|prod))"
    checks = "forward,backward,inplace,out,sparse"
    options = f"--tables op_db,foreach --operators 60 --samples 3 --checks {checks} --match {quick}"
    assert operator_table.main([str(results), *options.split()]) == set()
    assert len(operator_table.read(results)) > 200
