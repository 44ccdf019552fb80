"""Runs in the second environment. Each line of input names a function here, with its arguments."""

import json
import sys


def schema_errors(schema, documents):
    from jsonschema import Draft202012Validator

    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    return [
        f"{error.json_path}: {error.message}" for item in documents for error in validator.iter_errors(item)
    ]


def table_report(package):
    import frictionless

    report = frictionless.validate(package)
    return {
        "errors": report.flatten(["message"]),
        "rows": {task.name: task.stats.get("rows") for task in report.tasks},
    }


def parsed_llms(text):
    from fastcore.xtras import obj2dict
    from llms_txt import parse_llms_file

    return obj2dict(parse_llms_file(text))


for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(globals()[name](*arguments)), flush=True)
