#include "select/RustSource.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tally {
namespace {

bool isWordCharacter(char C) { return isAlnum(C) || C == '_' || !isASCII(C); }

bool isOneOf(StringRef Text, std::initializer_list<StringRef> Choices) {
  return is_contained(Choices, Text);
}

/// The length of the comment that starts the text, or 0. Block comments nest.
size_t commentLength(StringRef Text) {
  if (startsWith(Text, "//"))
    return std::min(Text.find('\n'), Text.size());
  size_t Length = 0;
  for (unsigned Depth = 0; Length < Text.size() && (Depth > 0 || Length == 0);) {
    const StringRef Pair = Text.substr(Length, 2);
    if (Depth == 0 && Pair != "/*")
      break;
    Depth += (Pair == "/*") - (Pair == "*/");
    Length += Pair == "/*" || Pair == "*/" ? 2 : 1;
  }
  return Length;
}

size_t quotedLength(StringRef Text) {
  size_t Length = 1;
  while (Length < Text.size() && Text[Length] != Text.front())
    Length += Text[Length] == '\\' ? 2 : 1;
  return Length + 1;
}

/// A word, a literal, a label or lifetime, or else one character.
size_t tokenLength(StringRef Text) {
  const StringRef Word = Text.take_while(isWordCharacter);
  if (isOneOf(Word, {"r", "br", "cr"})) {
    const StringRef Hashes = Text.substr(Word.size()).take_while([](char C) { return C == '#'; });
    const size_t Prefix = Word.size() + Hashes.size();
    if (!startsWith(Text.substr(Prefix), "\""))
      return Prefix + Text.substr(Prefix).take_while(isWordCharacter).size();
    return std::min(Text.find(("\"" + Hashes).str(), Prefix + 1), Text.size()) + 1 + Hashes.size();
  }
  if (Text.front() == '\'') {
    const size_t Label = 1 + Text.drop_front().take_while(isWordCharacter).size();
    return Label > 1 && !startsWith(Text.substr(Label), "'") ? Label : quotedLength(Text);
  }
  return Text.front() == '"' ? quotedLength(Text) : std::max<size_t>(Word.size(), 1);
}

const DILocation *outermost(const DILocation *Where) {
  while (Where && Where->getInlinedAt())
    Where = Where->getInlinedAt();
  return Where;
}

} // namespace

void RustSource::scan(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  SmallVector<Position> Open{0};
  const char *LineStart = Text.data();
  for (unsigned Line = 1; !Text.empty();) {
    const size_t Blank = isSpace(Text.front()) ? 1 : commentLength(Text);
    const StringRef Taken = Text.take_front(Blank ? Blank : tokenLength(Text));
    if (!Blank) {
      const Position Added = Tokens.size();
      if (Open.size() > 1 && isOneOf(Taken, {")", "]", "}"}))
        Tokens[Open.pop_back_val()].Partner = Added;
      Tokens.push_back({Taken, Line, unsigned(Taken.data() - LineStart) + 1, 0, Open.back(), 0});
      if (isOneOf(Taken, {"(", "[", "{"}))
        Open.push_back(Added);
    }
    if (const size_t Break = Taken.rfind('\n'); Break != StringRef::npos) {
      Line += Taken.count('\n');
      LineStart = Taken.data() + Break + 1;
    }
    Text = Text.drop_front(Taken.size());
  }
}

/// 0 if `End` does not follow a pattern, as after the `for` of an `impl`.
RustSource::Position RustSource::afterPattern(Position At, StringRef End) const {
  for (; !isOneOf(text(At), {"", ";", ")", "]", "}"}); At = skip(At)) {
    if (text(At) == End && !(End == "=" && text(At - 1) == "."))
      return At + 1;
    if (text(At) == "{" && !isOneOf(text(skip(At)), {End, "|"}))
      break;
  }
  return 0;
}

/// The first brace that belongs to no expression of the head, or 0.
RustSource::Position RustSource::findBody(Position At) const {
  unsigned AwaitingBlock = 0;
  while (!isOneOf(text(At), {"", ";", ")", "]", "}"})) {
    if (isOneOf(text(At), {"if", "match", "while"})) {
      ++AwaitingBlock;
    } else if (text(At) == "{" &&
               !isOneOf(text(At - 1), {"while", "in",   "if",   "match", "else", "unsafe", "const",
                                       "async", "move", "loop", "=",     "&",    "|",      "!",
                                       "<",     "+",    "-",    "*",     "/",    "%",      "^"}) &&
               AwaitingBlock-- == 0) {
      return At;
    }
    At = text(At) == "let" ? afterPattern(At + 1, "=") : skip(At);
  }
  return 0;
}

void RustSource::noteLoop(Position Keyword) {
  const bool HasTest = text(Keyword) != "loop";
  const Position Head = text(Keyword) == "for" ? afterPattern(Keyword + 1, "in") : Keyword + 1;
  const Position Open = HasTest ? findBody(Head) : Head;
  if (text(Open) != "{")
    return;
  const bool HasLabel = text(Keyword - 1) == ":" && startsWith(text(Keyword - 2), "'");
  const Position Start = HasLabel ? Keyword - 2 : Keyword;
  Loops[Start] = {Start, Open, Tokens[Open].Partner, HasTest};
  for (Position At = Start; At < Open; ++At)
    Tokens[At].HeadOf = Start;
}

RustSource::Range RustSource::read(const DIFile &File) {
  SmallString<128> Path(sys::path::is_absolute(File.getFilename()) ? "" : File.getDirectory());
  sys::path::append(Path, File.getFilename());
  const Position First = Tokens.size();
  if (sys::fs::is_regular_file(Path))
    if (auto Contents = MemoryBuffer::getFile(Path))
      scan(Buffers.emplace_back(std::move(*Contents))->getBuffer());
  const Position End = Tokens.size();
  Tokens.emplace_back();
  for (Position At = First; At < End; ++At)
    if (isOneOf(text(At), {"loop", "while", "for"}))
      noteLoop(At);
  return {First, End};
}

RustSource::Position RustSource::find(const DILocation *Where) {
  Where = outermost(Where);
  if (!Where || !Where->getFile() || Where->getColumn() == 0)
    return 0;
  const auto [Known, IsNew] = Files.try_emplace(Where->getFile());
  if (IsNew)
    Known->second = read(*Where->getFile());
  const auto First = Tokens.begin() + Known->second.first;
  const auto After =
      std::partition_point(First, Tokens.begin() + Known->second.second, [&](const Token &Each) {
        return std::pair(Each.Line, Each.Column) <= std::pair(Where->getLine(), Where->getColumn());
      });
  return After == First ? 0 : After - Tokens.begin() - 1;
}

const RustSource::Loop *RustSource::loopStartingAt(Position At) const {
  const auto Found = Loops.find(At);
  return Found == Loops.end() ? nullptr : &Found->second;
}

const RustSource::Loop *RustSource::loopHeadedBy(Position At) const {
  return loopStartingAt(Tokens[At].HeadOf);
}

bool RustSource::holds(Position From, Position To, StringRef Word) const {
  return any_of(seq(From, To), [&](Position At) { return text(At) == Word; });
}

bool RustSource::holdsMacro(Position From, Position To) const {
  return any_of(seq(From + 2, std::max(To, From + 2)), [&](Position At) {
    return text(At) == "!" && Tokens[At + 1].Partner && isWordCharacter(text(At - 1).front());
  });
}

bool RustSource::isNegated(Position At) const {
  auto EndsOperand = [&](Position Last) {
    return isOneOf(text(Last), {")", "]", ">"})
               ? text(Last - 1) != "=" // not the arrow of a match
               : isWordCharacter(text(Last).front()) &&
                     !isOneOf(text(Last), {"if", "while", "return"});
  };
  bool Negated = false;
  for (; At != 0; At = text(Tokens[At].Enclosing) == "(" ? Tokens[At].Enclosing : 0) {
    Position First = At;
    while (text(First - 1) == "!")
      --First;
    // These parentheses hold the arguments of a call or of a macro.
    if (!text(First - 1).empty() && EndsOperand(First - 1))
      break;
    Negated ^= (At - First) % 2 == 1;
  }
  return Negated;
}

bool RustSource::isEndOfCode(const DILocation *Where) {
  const Position At = find(Where);
  return At != 0 && (isOneOf(text(At), {")", "]", "}", ";", ",", "?"}) ||
                     Tokens[At].Column != outermost(Where)->getColumn());
}

} // namespace tally
