"""The ways in which a script calls a generated module. A case names one as its `entry`.

Each returns the namespace, or the namespace and the unknown words. The recordings depend on what
these functions do, so add new ones and leave these as they are. This file runs on Python 3.8.
"""

import argparse
import sys


class Settings:
    """A caller's own kind of namespace."""


class Assign(argparse.Action):
    """A caller's own action, which turns `KEY=VALUE` into an attribute."""

    def __call__(self, parser, namespace, word, option_string=None):
        key, equals, value = word.partition("=")
        if not equals:
            parser.error("expected KEY=VALUE")
        setattr(namespace, key, value)


def parse_args(module, case):
    return module.parse_args(case.argv, **case.parameters)


def sys_argv(module, case):
    sys.argv[1:] = case.argv
    return module.parse_args(**case.parameters)


def parse_known_args(module, case):
    return module.build_parser(**case.parameters).parse_known_args(case.argv)


def parse_intermixed_args(module, case):
    return module.build_parser(**case.parameters).parse_intermixed_args(case.argv)


def parse_known_intermixed_args(module, case):
    return module.build_parser(**case.parameters).parse_known_intermixed_args(case.argv)


def namespace(module, case):
    settings = Settings()
    vars(settings).update(case.values)
    module.build_parser(**case.parameters).parse_args(case.argv, namespace=settings)
    return settings


def set_defaults(module, case):
    parser = module.build_parser(**case.parameters)
    parser.set_defaults(**case.values)
    return parser.parse_args(case.argv)


def from_config(module, case):
    return module.from_config(case.values, **case.parameters)


def parents(module, case):
    parent = module.build_parser(**case.parameters)
    parser = argparse.ArgumentParser(parents=[parent], add_help=False)
    parser.add_argument("--own", type=int, default=0)
    return module.finish(parser.parse_args(case.argv), **case.parameters)


def extended(module, case):
    parser = module.build_parser(**case.parameters)
    parser.add_argument("--own", type=int, default="0")
    parser.add_argument("--own-list", action="append", default=["x"])
    parser.add_argument("--own-set", action=Assign, default=argparse.SUPPRESS)
    sides = parser.add_mutually_exclusive_group()
    sides.add_argument("--own-left", action="store_true")
    sides.add_argument("--own-right", choices=["near", "far"])
    return parser.parse_args(case.argv)


def extended_with_required(module, case):
    parser = module.build_parser(**case.parameters)
    parser.add_argument("--own", type=int, required=True)
    sides = parser.add_mutually_exclusive_group(required=True)
    sides.add_argument("--own-left", action="store_true")
    sides.add_argument("--own-right", choices=["near", "far"])
    return parser.parse_args(case.argv)


def parse_export(module, case):
    return module.get_args(*case.parameters.values(), argv=case.argv)


def build_export(module, case):
    return module.add_arguments(**case.parameters).parse_args(case.argv)


def build_export_with_parser(module, case):
    parser = argparse.ArgumentParser()
    parser.add_argument("--own", type=int, default=0)
    returned = module.add_arguments(parser=parser, **case.parameters)
    assert returned is parser
    return module.finish(parser.parse_args(case.argv), **case.parameters)


def class_export(module, case):
    return module.Parser(**case.parameters).parse_args(case.argv)


def subclass(module, case):
    class OwnParser(module.Parser):
        def __init__(self):
            super().__init__(**case.parameters)
            self.add_argument("--own", type=int, default=0)

        def parse_args(self, args=None, namespace=None):
            parsed = super().parse_args(args, namespace)
            parsed.own_lr = parsed.lr
            return parsed

        def error(self, message):
            sys.exit(7)

    return OwnParser().parse_args(case.argv)


def side_parse_export(module, case):
    return module.side_args(case.argv)


def side_build_export_with_parser(module, case):
    parser = module.add_side_arguments(argparse.ArgumentParser())
    return module.finish_side(parser.parse_args(case.argv))


def side_from_config(module, case):
    return module.side_from_config(case.values)
