#include "select/Demangle.h"

#include "select/RustNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cstdlib>

namespace tally {
namespace {

namespace itanium = llvm::itanium_demangle;

std::string printed(function_ref<void(itanium::OutputBuffer &)> Print) {
  itanium::OutputBuffer Buffer;
  Print(Buffer);
  const std::unique_ptr<char, decltype(&std::free)> Owned(Buffer.getBuffer(), std::free);
  return StringRef(Owned.get(), Buffer.getCurrentPosition()).str();
}

std::string printed(const itanium::Node &Name) {
  return printed([&](itanium::OutputBuffer &Buffer) { Name.print(Buffer); });
}

const itanium::FunctionEncoding *asFunction(const itanium::Node &Encoding) {
  return Encoding.getKind() == itanium::Node::KFunctionEncoding
             ? static_cast<const itanium::FunctionEncoding *>(&Encoding)
             : nullptr;
}

/// A function's name, parameters and qualifiers, without its return type and constraints.
std::string signatureOf(const itanium::Node &Encoding) {
  const itanium::FunctionEncoding *F = asFunction(Encoding);
  if (!F)
    return printed(Encoding);
  const std::string Parameters =
      printed([&](itanium::OutputBuffer &Buffer) { F->getParams().printWithComma(Buffer); });
  return printed(*F->getName()) + "(" + Parameters + ")" +
         (F->getCVQuals() & itanium::QualConst ? " const" : "") +
         (F->getCVQuals() & itanium::QualVolatile ? " volatile" : "") +
         (F->getCVQuals() & itanium::QualRestrict ? " restrict" : "") +
         (F->getRefQual() == itanium::FrefQualLValue ? " &" : "") +
         (F->getRefQual() == itanium::FrefQualRValue ? " &&" : "");
}

bool isStructor(const itanium::Node *Name) {
  switch (Name->getKind()) {
  case itanium::Node::KAbiTagAttr:
    return isStructor(static_cast<const itanium::AbiTagAttr *>(Name)->Base);
  case itanium::Node::KLocalName:
    return isStructor(static_cast<const itanium::LocalName *>(Name)->Entity);
  case itanium::Node::KNameWithTemplateArgs:
    return isStructor(static_cast<const itanium::NameWithTemplateArgs *>(Name)->Name);
  case itanium::Node::KNestedName:
    return isStructor(static_cast<const itanium::NestedName *>(Name)->Name);
  default:
    return Name->getKind() == itanium::Node::KCtorDtorName;
  }
}

struct NodeArena {
  template <typename Kind, typename... Parts> Kind *makeNode(Parts &&...Given) {
    auto *Made = new (Memory) Kind(std::forward<Parts>(Given)...);
    if constexpr (std::is_same_v<Kind, itanium::NameWithTemplateArgs>)
      Instances.push_back(Made);
    return Made;
  }
  void *allocateNodeArray(size_t Count) { return Memory.Allocate<itanium::Node *>(Count); }

  BumpPtrAllocator Memory;
  SmallVector<const itanium::NameWithTemplateArgs *> Instances;
};

/// LLVM's parser, with other handling of what is declared inside a function. LLVM's own puts that
/// function's return type first, and in later versions fails on a generic lambda.
class ItaniumParser : public itanium::AbstractManglingParser<ItaniumParser, NodeArena> {
public:
  ItaniumParser(StringRef Mangled, UnnamedTypes &Seen)
      : AbstractManglingParser(Mangled.begin(), Mangled.end()), Seen(Seen) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the base calls these by CRTP.
  /// Z <function> E [d [<number>] _] <entity> [_ <digit> | __ <number> _]
  itanium::Node *parseLocalName(NameState *State) {
    const itanium::Node *Enclosing = consumeIf('Z') ? parseEncoding() : nullptr;
    if (!Enclosing || !consumeIf('E'))
      return nullptr;
    if (consumeIf('d')) {
      parseNumber();
      consumeIf('_');
    }
    const SaveAndRestore<std::string> Inside(Scope, signatureOf(*Enclosing));
    itanium::Node *Entity = parseEntity(State);
    if (consumeIf("__")) {
      parseNumber();
      consumeIf('_');
    } else if (look() == '_' && isDigit(look(1))) {
      First += 2;
    }
    return Entity ? make<itanium::LocalName>(makeName(Scope), Entity) : nullptr;
  }

  itanium::Node *parseSourceName(NameState *State) {
    itanium::Node *Name = AbstractManglingParser::parseSourceName(State);
    const StringRef Text =
        Name ? StringRef(&*Name->getBaseName().begin(), Name->getBaseName().size()) : "";
    if (!startsWith(Text, "$_"))
      return Name;
    auto &Known = Seen[Scope];
    if (!is_contained(Known, Text))
      Known.push_back(Text.str());
    return makeName("$_" + std::to_string(find(Known, Text) - Known.begin()));
  }

  /// From LLVM 18, a pack may follow a declaration of its parameter, `Tp…`. LLVM's parser wraps the
  /// two in one node, and then prints `...` where the pack is expanded. This returns the pack
  /// alone, which is the last argument that was parsed inside that node.
  itanium::Node *parseTemplateArg() {
    const bool IsDeclaredPack = look() == 'T' && look(1) == 'p';
    itanium::Node *Argument = AbstractManglingParser::parseTemplateArg();
    if (!IsDeclaredPack || !Argument)
      LastArgument = Argument;
    return LastArgument;
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  /// The entity's template parameters hide those around it. With a State it is the function that
  /// is being named, and its parameter types go on to use them.
  itanium::Node *parseEntity(NameState *State) {
    auto Levels = std::move(TemplateParams);
    auto Outermost = std::move(OuterTemplateParams);
    itanium::Node *Entity = parseName(State);
    if (!State) {
      TemplateParams = std::move(Levels);
      OuterTemplateParams = std::move(Outermost);
    }
    return Entity;
  }

  itanium::Node *makeName(const std::string &Text) {
    return make<itanium::NameType>(
        StringRef(Text.c_str(), Text.size() + 1).copy(ASTAllocator.Memory).data());
  }

  UnnamedTypes &Seen;
  itanium::Node *LastArgument = nullptr;
  std::string Scope; ///< The function whose local name is being read.
};

/// Drops ABI tags, and what only LLVM 14 prints: a space between closing brackets, and parentheses
/// around a plain operand, as in `decltype((fp) + (1))`.
std::string normalise(StringRef Text) {
  std::string Out;
  while (!Text.empty()) {
    if (Text.consume_front("[abi:")) {
      Text = Text.split(']').second;
      continue;
    }
    if (!(startsWith(Text, " >") && endsWith(Out, ">")))
      Out += Text.front();
    Text = Text.drop_front();
  }
  static const Regex Operands(R"(\(([^()]+)\)( [-+*/%^&|<>=!]+ )\(([^()]+)\))");
  while (StringRef(Out).contains(" (") && Operands.match(Out))
    Out = Operands.sub(R"(\1\2\3)", Out);
  return Out;
}

std::vector<std::string> variadicTemplates(const NodeArena &Parsed) {
  std::vector<std::string> Names;
  for (const itanium::NameWithTemplateArgs *Instance : Parsed.Instances) {
    if (none_of(static_cast<itanium::TemplateArgs *>(Instance->TemplateArgs)->getParams(),
                [](const itanium::Node *Argument) {
                  return Argument->getKind() == itanium::Node::KTemplateArgumentPack;
                }))
      continue;
    const std::string Qualified = "::" + normalise(printed(*Instance->Name));
    Names.push_back(StringRef(Qualified).rsplit("::").second.str());
  }
  return Names;
}

/// The symbol that a thunk leads to, or nothing. Its one or two offsets stand after `_ZT`.
std::string thunkTarget(StringRef Mangled) {
  if (!Mangled.consume_front("_ZT"))
    return "";
  for (int Offsets = Mangled.consume_front("c") ? 2 : 1; Offsets > 0; --Offsets) {
    if (Mangled.consume_front("v"))
      Mangled = Mangled.split('_').second;
    else if (!Mangled.consume_front("h"))
      return "";
    Mangled = Mangled.split('_').second;
  }
  return ("_Z" + Mangled).str();
}

} // namespace

Demangled demangleSymbol(StringRef Mangled, UnnamedTypes &Seen) {
  if (const std::string Target = thunkTarget(Mangled); !Target.empty()) {
    const Demangled Real = demangleSymbol(Target, Seen);
    return {Real.Full, Real.Short, /*IsStructor=*/false, /*IsThunk=*/true, Real.Variadic};
  }
  if (isRustSymbol(Mangled)) {
    const std::string Name = demangleRust(Mangled);
    return {Name, Name, /*IsStructor=*/false, isRustShim(Name)};
  }
  ItaniumParser Parser(Mangled, Seen);
  const itanium::Node *Root = startsWith(Mangled, "_Z") ? Parser.parse() : nullptr;
  if (!Root)
    return {Mangled.str(), Mangled.str()};
  std::string Name = normalise(signatureOf(*Root));
  if (StringRef Type = Name; Type.consume_front("typeinfo for "))
    Name = Type.str();
  const itanium::FunctionEncoding *F = asFunction(*Root);
  return {Name, F ? normalise(printed(*F->getName())) : Name, F && isStructor(F->getName()),
          /*IsThunk=*/false, variadicTemplates(Parser.ASTAllocator)};
}

} // namespace tally
