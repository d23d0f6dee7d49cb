// Reads from Rust source what rustc's IR does not keep: which kind of loop a cycle was, where its
// body begins, and which conditions are negated.
#ifndef TALLY_SELECT_RUSTSOURCE_H
#define TALLY_SELECT_RUSTSOURCE_H

#include "Compat.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <vector>

namespace tally {

class RustSource {
public:
  /// The index of a token. Those of one file are consecutive, and 0 stands for an unknown place.
  using Position = unsigned;

  /// A `loop`, `while` or `for`. Its head is what comes before the body.
  struct Loop {
    Position Start, Open, Close; ///< Its label or keyword, and the braces of its body.
    bool HasTest;

    bool inHead(Position At) const { return Start <= At && At < Open; }
    bool inBody(Position At) const { return Open < At && At < Close; }
  };

  /// Reads the file on first use. In code that rustc has inlined, this is the place of the call.
  Position find(const DILocation *Where);

  const Loop *loopStartingAt(Position At) const;
  /// The loop whose head holds the position, outside any braces, or null.
  const Loop *loopHeadedBy(Position At) const;

  StringRef text(Position At) const { return Tokens[At].Text; }
  bool holds(Position From, Position To, StringRef Word) const;
  bool holdsMacro(Position From, Position To) const;

  /// Whether an odd number of `!` apply to the operand that starts there.
  bool isNegated(Position At) const;

  /// Whether the location is the last character of some code, which is where rustc puts the drops.
  bool isEndOfCode(const DILocation *Where);

private:
  struct Token {
    StringRef Text;
    unsigned Line = 0, Column = 0;
    Position Partner = 0;   ///< Of an opening bracket.
    Position Enclosing = 0; ///< The innermost bracket that is open here.
    Position HeadOf = 0;    ///< The start of the loop whose head it is in.
  };
  using Range = std::pair<Position, Position>;

  Range read(const DIFile &File);
  void scan(StringRef Text);
  /// The token after this one, or after the brackets that it opens.
  Position skip(Position At) const { return std::max(At, Tokens[At].Partner) + 1; }
  Position afterPattern(Position At, StringRef End) const;
  Position findBody(Position At) const;
  void noteLoop(Position Keyword);

  std::vector<Token> Tokens{1}; ///< An empty one follows each file.
  std::map<Position, Loop> Loops;
  DenseMap<const DIFile *, Range> Files;
  std::vector<std::unique_ptr<MemoryBuffer>> Buffers;
};

} // namespace tally

#endif
