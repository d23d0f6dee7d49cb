#include "select/CxxSpellings.h"

#include "plan/Shared.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace tally {
namespace {

constexpr char ChoiceOpen = TALLY_CHOICE_OPEN, ChoiceOr = TALLY_CHOICE_OR,
               ChoiceClose = TALLY_CHOICE_CLOSE;

/// Brackets that are nested deeper must be written as they are.
constexpr unsigned MaxBracketDepth = 64;
/// Moving `const` repeats its type, and types nest, so only short ones get that choice.
constexpr size_t MaxRepeatedType = 4096;

std::string either(const Twine &First, const Twine &Second) {
  return (Twine(ChoiceOpen) + First + Twine(ChoiceOr) + Second + Twine(ChoiceClose)).str();
}

std::string omissible(const Twine &Text) { return either(Text, ""); }

bool isWordCharacter(char C) { return isAlnum(C) || C == '_' || C == '$' || !isASCII(C); }

/// The namespaces that libstdc++ and libc++ put between `std` and the standard's names.
bool isLibraryNamespace(StringRef Name) {
  return is_contained(ArrayRef<StringRef>{"__1", "__2", "__8", "__Cr", "__cxx11", "__cxx1998",
                                          "__debug", "__fs", "__n4861", "__ndk1", "_V2"},
                      Name);
}

/// One template argument or parameter.
struct ListItem {
  StringRef Text;
  std::string Choices;
};

/// Whether the standard library's template has this as the default of a later argument.
bool isLibraryDefault(StringRef Template, StringRef Argument) {
  if (Template == "span")
    return Argument == "18446744073709551615ul";
  const auto [Qualified, Arguments] = Argument.split('<');
  if (!startsWith(Qualified, "std::"))
    return false;
  return StringSwitch<bool>(Qualified.rsplit("::").second)
      .Case("deque", Template == "stack" || Template == "queue")
      .Case("vector", Template == "priority_queue")
      .Case("ratio", Arguments == "1l, 1l>")
      .Case("less", Arguments != "void>")
      .Case("equal_to", Arguments != "void>")
      .Default(is_contained(
          ArrayRef<StringRef>{"allocator", "char_traits", "default_delete", "hash", "regex_traits"},
          Qualified.rsplit("::").second));
}

/// What stands for `basic_` in the standard's alias for a type of character: the `w` of `wstring`.
const char *aliasPrefix(StringRef Character) {
  return StringSwitch<const char *>(Character)
      .Case("char", "")
      .Case("wchar_t", "w")
      .Case("char8_t", "u8")
      .Case("char16_t", "u16")
      .Case("char32_t", "u32")
      .Default(nullptr);
}

/// The items after the first `Required` may be left out, from the end.
std::string joinItems(ArrayRef<ListItem> Items, size_t Required) {
  std::string Out;
  for (size_t Index = 0; Index < Items.size(); ++Index) {
    if (Index >= Required)
      Out += ChoiceOpen;
    if (Index > 0)
      Out += "," + omissible(" ");
    Out += Items[Index].Choices;
  }
  for (size_t Index = Required; Index < Items.size(); ++Index)
    Out += {ChoiceOr, ChoiceClose};
  return Out;
}

/// Reads a demangled name, and writes it with its choices. Text that it does not understand passes
/// through unchanged.
class ChoiceWriter {
public:
  ChoiceWriter(StringRef Text, ArrayRef<std::string> Variadic, IsInlineNamespace IsInline)
      : Rest(Text), Variadic(Variadic), IsInline(IsInline) {}

  /// Reads up to the bracket `Closer` or a comma; without a Closer, to the end.
  std::string item(char Closer = '\0');

private:
  std::string qualifiedName();
  std::string templateName(StringRef Name, bool InStd, std::string &Alias);
  StringRef takeWord();
  SmallVector<ListItem, 4> list(char Closer);
  size_t requiredArguments(StringRef Name, bool InStd, ArrayRef<ListItem> Arguments) const;
  bool open(StringRef Bracket) { return Depth < MaxBracketDepth && Rest.consume_front(Bracket); }

  StringRef Rest;
  ArrayRef<std::string> Variadic;
  IsInlineNamespace IsInline;
  unsigned Depth = 0;
};

std::string ChoiceWriter::item(char Closer) {
  std::string Out;
  bool IsBareType = true; // No pointer or parameters yet, so `const` may go first.
  while (!Rest.empty() && !(Closer && (Rest.front() == Closer || Rest.front() == ','))) {
    const char Next = Rest.front();
    if (Rest.consume_front("(anonymous namespace)::")) {
      Out += omissible("(anonymous namespace)::");
    } else if (Rest.consume_front("unsigned int")) {
      Out += "unsigned" + omissible(" int");
    } else if (isDigit(Next)) {
      const StringRef Number = takeWord(), Digits = Number.rtrim("ul");
      Out += Digits.str() + omissible(Number.drop_front(Digits.size()));
    } else if (isWordCharacter(Next) || Next == '~') {
      Out += qualifiedName();
    } else if (open("(")) {
      const auto Parameters = list(')');
      Out += "(" + joinItems(Parameters, Parameters.size()) + ")";
      IsBareType = false;
    } else if (IsBareType && Out.size() < MaxRepeatedType && Rest.consume_front(" const")) {
      Out = either((Twine(Out) + " const").str(), ("const " + Twine(Out)).str());
    } else {
      const bool IsDeclarator = Next == '*' || Next == '&';
      Out += IsDeclarator ? omissible(" ") + Next : std::string(1, Next);
      IsBareType &= !IsDeclarator;
      Rest = Rest.drop_front();
    }
  }
  return Out;
}

/// An identifier, a number, a destructor's name, or `operator` with its symbol.
StringRef ChoiceWriter::takeWord() {
  const StringRef Start = Rest;
  Rest.consume_front("~");
  Rest = Rest.drop_while(isWordCharacter);
  if (Start.drop_back(Rest.size()) == "operator" && !Rest.consume_front("()") &&
      !Rest.consume_front("[]") && !Rest.consume_front("<=>")) {
    // In `operator<<int>`, the second bracket opens the arguments.
    const bool Shifts = startsWith(Rest, "<<") && StringRef("<=(").contains(Rest.substr(2, 1));
    if (!Rest.consume_front(Shifts ? "<<" : "<") || startsWith(Rest, "="))
      Rest = Rest.ltrim("+-*/%^&|~!=>,");
  }
  return Start.drop_back(Rest.size());
}

std::string ChoiceWriter::qualifiedName() {
  const bool InStd = startsWith(Rest, "std::");
  std::string Out, Alias;
  for (bool Outermost = true;; Outermost = false) {
    const StringRef Word = takeWord();
    if (startsWith(Rest, "::") && (InStd ? isLibraryNamespace(Word) : IsInline(Word, Outermost))) {
      Rest = Rest.drop_front(2);
      Out += omissible(Word + "::");
      continue;
    }
    Out += templateName(Word, InStd, Alias);
    if (!Rest.consume_front("::"))
      return Out;
    Out += "::";
  }
}

/// One component and its arguments, if it has any. `Alias` passes from a class such as
/// `basic_string<char>` to its constructor.
std::string ChoiceWriter::templateName(StringRef Name, bool InStd, std::string &Alias) {
  std::string Out = Name.str();
  if (!Alias.empty() && startsWith(Name.ltrim('~'), "basic_"))
    Out = either(Name, Name.take_until(isAlpha) + Alias);
  // The mangling has abbreviations for these, which are demangled as the aliases.
  if (InStd && is_contained(ArrayRef<StringRef>{"string", "istream", "ostream", "iostream"}, Name))
    Out = either(Name, "basic_" + Name + omissible("<char>"));
  if (!open("<"))
    return Out;

  const auto Arguments = list('>');
  const size_t Required = requiredArguments(Name, InStd, Arguments);
  Out += omissible("<" + joinItems(Arguments, Required) + omissible(" ") + ">");
  const char *Prefix = InStd && Required == 1 ? aliasPrefix(Arguments[0].Text) : nullptr;
  if (!Prefix || !Name.consume_front("basic_"))
    return Out;
  Alias = (Prefix + Name).str();
  return either(Out, Alias);
}

/// Reads from after an opening bracket to after the closing one.
SmallVector<ListItem, 4> ChoiceWriter::list(char Closer) {
  SmallVector<ListItem, 4> Items;
  ++Depth;
  do {
    const StringRef Start = Rest = Rest.ltrim(' ');
    std::string Choices = item(Closer);
    Items.push_back({Start.drop_back(Rest.size()), std::move(Choices)});
  } while (Rest.consume_front(","));
  --Depth;
  Rest = Rest.substr(1);
  return Items;
}

/// A symbol does not say which arguments are defaults. The standard library's are known. Of any
/// other template, all but the first may be, unless it is variadic.
size_t ChoiceWriter::requiredArguments(StringRef Name, bool InStd,
                                       ArrayRef<ListItem> Arguments) const {
  size_t Required = Arguments.size();
  if (InStd) {
    while (Required > 1 && isLibraryDefault(Name, Arguments[Required - 1].Text))
      --Required;
  } else if (!is_contained(Variadic, Name)) {
    Required = 1;
  }
  return Required;
}

} // namespace

std::string cxxSpellings(StringRef Full, StringRef Short, ArrayRef<std::string> Variadic,
                         IsInlineNamespace IsInline) {
  if (Full.find_first_of(":<( ") == StringRef::npos ||
      Full.find_first_of(TALLY_CHOICE_MARKS) != StringRef::npos || !Full.consume_front(Short))
    return "";
  return ChoiceWriter(Short, Variadic, IsInline).item() +
         omissible(ChoiceWriter(Full, Variadic, IsInline).item());
}

} // namespace tally
