"""Writes a random C program that knows the name under which Tally must report each of its sites.

Every jump is guarded by a condition that is no constant, so clang emits every statement, and the
ordinals follow the text. Functions call only earlier ones and themselves, within a budget of steps.
"""

import random
from collections import Counter
from dataclasses import dataclass, replace

MOST_STEPS = 4000
MOST_NESTING = 4
MOST_TRIPS = 4


@dataclass(frozen=True)
class Place:
    """Where a statement stands: how deep, how often it may run, and where it may jump."""

    nesting: int = 0
    runs: int = 1
    jumps: tuple = ("return",)

    def inside(self, *jumps, trips=1):
        return Place(self.nesting + 1, self.runs * trips, self.jumps + jumps)


class Function:
    def __init__(self, program, number):
        self.program = program
        self.random = program.random
        self.name = f"f{number}"
        # A tame function always returns, which lets the pass derive counts across calls of it.
        self.tame = self.random.random() < 0.5
        self.ordinals = Counter()
        self.variables = []
        self.labels = 0
        self.steps = 0
        self.recurses = self.catches = False
        self.dispatch = None
        self.text = self.definition()

    def slot(self, *names):
        return self.program.add_slots(self.name, names)

    def site(self, point):
        self.ordinals[point] += 1
        return f"{point}/{self.name}/{self.ordinals[point]}"

    def label(self, stem):
        self.labels += 1
        return f"{stem}{self.labels}"

    def variable(self):
        self.variables.append(f"v{len(self.variables)}")
        return self.variables[-1]

    def bits(self, count):
        return f"(x >> {self.random.randrange(24)}) % {count}"

    def branch(self, test):
        name = self.site("branch")
        return f"CHOICE({self.slot(name + '/false', name + '/true')}, {test})"

    def condition(self, odds=2):
        text = self.branch(f"{self.bits(odds)} == 0")
        while self.random.random() < 0.2:
            operator = self.random.choice(["&&", "||"])
            text = f"({text}) {operator} {self.branch(f'{self.bits(odds)} == 1')}"
        return text

    def trip(self):
        return f"ADD({self.slot(self.site('loop'))}, 1);"

    def leave(self):
        return f"{{ ADD({self.slot(f'exit/{self.name}')}, 1); return x; }}"

    def block(self, place):
        return "\n".join(self.statement(place) for _ in range(self.random.randint(1, 3)))

    def statement(self, place):
        self.steps += place.runs
        kinds = [self.arithmetic] * 3 + [self.store, self.jump, self.jump, self.call, self.call]
        if not self.tame:
            kinds += [self.escape]
        if place.nesting < MOST_NESTING and self.random.random() < 0.9 - 0.2 * place.nesting:
            kinds = [self.if_else, self.if_else, self.switch, self.for_loop, self.for_loop,
                     self.while_loop, self.do_loop, self.endless_loop, self.goto_loop,
                     self.entered_loop, self.skipped_block, self.computed_goto, self.scope]
            if not self.tame:
                kinds += [self.catch]
        return self.random.choice(kinds)(place)

    def arithmetic(self, _):
        return self.random.choice([f"x = x * 69069 + {self.random.randrange(1000)};",
                                   "x ^= x >> 7;", "x += 40503;", ";"])

    def store(self, _):
        return f"x += data[{self.bits(64)}] += x;"

    def jump(self, place):
        if not place.jumps:
            return self.arithmetic(place)
        condition, target = self.condition(odds=5), self.random.choice(place.jumps)
        return f"if ({condition}) " + (self.leave() if target == "return" else f"{target};")

    def call(self, place):
        if place.runs == 1 and not self.recurses and self.random.random() < 0.2:
            self.recurses = True
            return (f"if ({self.branch('depth > 0')}) {{ ADD({self.slot(f'call/{self.name}')}, 1); "
                    f"x = {self.name}(x + 1, depth - 1); }}")
        callees = [callee for callee in self.program.functions if callee.tame >= self.tame
                   and self.steps + place.runs * callee.steps < MOST_STEPS]
        if not callees:
            return self.arithmetic(place)
        first, second = self.random.choices(callees, k=2)
        self.steps += place.runs * max(first.steps, second.steps)
        if self.random.random() < 0.15:
            return (f"{{ static function *const two[] = {{{first.name}, {second.name}}}; "
                    f"ADD({self.slot(self.site('icall'))}, 1); x += two[x % 2](x, depth); }}")
        use = self.random.choice(["x += ", "x += ", ""])
        return f"ADD({self.slot(f'call/{first.name}')}, 1); {use}{first.name}(x, depth);"

    def escape(self, _):
        kind = self.random.choice(["longjmp", "exit", "fork"])
        if kind == "longjmp":
            return f"if ({self.condition(odds=9)}) {{ thrown = x; longjmp(*catcher, 1); }}"
        if kind == "exit":
            return f"if ({self.branch(self.bits(16) + ' < exit_odds')}) exit(0);"
        guard = f"if ({self.condition(odds=7)}) " if self.random.random() < 0.7 else ""
        return guard + "x += split();"

    def catch(self, place):
        self.catches = True
        name = self.site("branch")
        body = self.block(replace(place.inside(), jumps=()))
        return (f"{{ jmp_buf here, *const outer = catcher; catcher = &here;\n"
                f"if (setjmp(here) == 0) {{ ADD({self.slot(name + '/true')}, 1);\n{body}\n"
                f"catcher = outer; }} else {{ ADD({self.slot(name + '/false')}, 1);\n"
                f"catcher = outer; x = thrown;\n{self.block(place.inside())}\n}} }}")

    def if_else(self, place):
        text = f"if ({self.condition()}) {{\n{self.block(place.inside())}\n}}"
        if self.random.random() < 0.5:
            text += f" else {{\n{self.block(place.inside())}\n}}"
        return text

    def scope(self, place):
        """When it optimises, clang sends every jump out of here through a cleanup block."""
        local = self.label("local")
        return f"{{ unsigned {local} = x;\n{self.block(place.inside())}\nx += {local}; }}"

    def switch(self, place):
        name, cases = self.site("switch"), self.random.sample(range(6), self.random.randint(1, 5))
        slot = self.slot(*(f"{name}/case={value}" if value in cases else f"{name}/default"
                           for value in range(6)))
        labels = [f"case {value}" for value in cases]
        if self.random.random() < 0.6:
            labels.insert(self.random.randint(0, len(labels)), "default")
        text = f"switch (CHOICE({slot}, {self.bits(6)})) {{\n"
        for label in labels:
            body = self.block(place.inside("break")) if self.random.random() < 0.7 else ""
            text += f"{label}: {body}{self.random.choice(['break;', 'break;', ''])}\n"
        return text + "break; }"

    def body(self, place, trips=MOST_TRIPS):
        return self.block(place.inside("break", "continue", trips=trips))

    def for_loop(self, place):
        index, limit = self.label("i"), self.variable()
        is_long = place.runs == 1 and self.random.random() < 0.4
        bound = self.random.choice(["64", self.bits(64)] if is_long else ["3", self.bits(5)])
        head = (f"{limit} = {bound};\nfor (unsigned {index} = 0; "
                f"{self.branch(f'{index} < {limit}')}; {index}++) {{ {self.trip()}\n")
        if not is_long:
            return f"{head}{self.body(place)}\n}}"
        self.steps += 64  # in a loop for the vectoriser
        guard = f"if ({self.branch(f'data[{index}] % 3 == 0')}) " if self.random.random() < 0.6 \
            else ""
        return f"{head}{guard}x += data[{index}] + {index}; }}"

    def while_loop(self, place):
        left = self.variable()
        return (f"{left} = {self.bits(5)};\nwhile ({self.branch(f'{left}-- > 0')}) {{ "
                f"{self.trip()}\n{self.body(place)}\n}}")

    def do_loop(self, place):
        left = self.variable()
        return (f"{left} = {self.bits(4)};\ndo {{ {self.trip()}\n{self.body(place)}\n"
                f"}} while ({self.branch(f'{left}-- > 0')});")

    def endless_loop(self, place):
        left, head = self.variable(), self.random.choice(["for (;;)", "while (1)"])
        return (f"{left} = {self.bits(5)};\n{head} {{ {self.trip()} "
                f"if ({self.branch(f'{left}-- == 0')}) break;\n{self.body(place)}\n}}")

    def goto_loop(self, place):
        left, label = self.variable(), self.label("again")
        return (f"{left} = {self.bits(4)};\n{label}: {self.trip()}\n"
                f"{self.block(place.inside(trips=MOST_TRIPS))}\n"
                f"if ({self.branch(f'{left}-- > 0')}) goto {label};")

    def entered_loop(self, place):
        """A jump into the middle makes it irreducible, and is no trip."""
        left, label = self.variable(), self.label("middle")
        return (f"{left} = {self.bits(4)};\nif ({self.condition()}) goto {label};\n"
                f"while ({self.branch(f'{left}-- > 0')}) {{ {self.trip()}\n{self.body(place)}\n"
                f"{label}: x++;\n{self.body(place)}\n}}")

    def skipped_block(self, place):
        label = self.label("skip")
        return f"{self.block(place.inside(f'goto {label}', f'goto {label}'))}\n{label}:;"

    def computed_goto(self, place):
        """clang gives a function one indirect jump, in its last block, so it has one table."""
        if self.dispatch:
            return self.switch(place)
        labels = [self.label("op") for _ in range(self.random.randint(2, 4))]
        slot, trips = self.slot(*labels), self.slot(None)
        repeats = self.random.random() < 0.5
        self.dispatch = labels, slot, trips if repeats else None
        left = self.variable()
        jump = f"{{ ADD({trips}, 1); goto *table[CHOICE({slot}, {self.bits(len(labels))})]; }}"
        text = f"{left} = {self.bits(4)};\n{jump}\n"
        for label in labels:
            text += f"{label}: x += 77773;\n{self.block(place.inside(trips=MOST_TRIPS))}\n"
            if repeats:
                text += f"if ({self.branch(f'{left} > 0')}) {{ {left}--; {jump} }}\n"
        return text

    def dispatch_table(self):
        labels, slot, trips = self.dispatch
        name = self.site("switch")
        for offset, label in enumerate(labels):
            self.program.slots[slot + offset] = self.name, f"{name}/{label}"
        if trips:
            self.program.slots[trips] = self.name, self.site("loop")
        return f"static void *const table[] = {{{', '.join('&&' + label for label in labels)}}};\n"

    def definition(self):
        entry = f"entry/{self.name}"
        text = f"ADD({self.slot(entry)}, 1); ADD({self.slot(entry + ':#arg0&255')}, x & 255);\n"
        is_small = self.random.random() < 0.3
        text += self.block(Place(nesting=MOST_NESTING - 1 if is_small else 0))
        text += "\n" + self.leave()
        if self.dispatch:
            text = self.dispatch_table() + text
        linkages = ["", "static ", "static ", "static __attribute__((noinline)) "]
        if is_small and not (self.recurses or self.catches or self.dispatch):
            linkages.append("static inline __attribute__((always_inline)) ")
        self.steps *= 3 if self.recurses else 1
        return (f"{self.random.choice(linkages)}unsigned {self.name}(unsigned x, unsigned depth) "
                f"{{\n{''.join(f'unsigned {name};' for name in self.variables)}\n{text}\n}}\n")


class Program:
    """`text` is its source. `slots` has the function and the name of each of its own counters."""

    def __init__(self, seed, size):
        self.random = random.Random(seed)
        self.slots = []
        self.functions = []
        for number in range(size):
            self.functions.append(Function(self, number))
        roots = [function.name for function in self.functions
                 if function is self.functions[-1] or self.random.random() < 0.7]
        self.text = (f'#define SLOTS {len(self.slots)}\n#include "random_driver.h"\n\n'
                     + "\n".join(function.text for function in self.functions)
                     + f"\nfunction *const roots[] = {{{', '.join(roots)}, NULL}};\n")

    def add_slots(self, function, names):
        self.slots += [(function, name) for name in names]
        return len(self.slots) - len(names)
