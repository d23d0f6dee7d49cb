// The source's types, as debug information describes them. A null type is void or unknown.
#ifndef TALLY_SELECT_SOURCETYPES_H
#define TALLY_SELECT_SOURCETYPES_H

#include "Compat.h"

#include <map>

namespace tally {

/// Looks through typedefs and qualifiers, as all the functions here do.
const DIType *unqualified(const DIType *Type);

/// Each is null for any other kind of type. A record is a struct, a class or a union.
const DICompositeType *asRecord(const DIType *Type);
const DICompositeType *asArray(const DIType *Type);
const DICompositeType *asEnum(const DIType *Type);
const DIDerivedType *asReference(const DIType *Type);
const DIDerivedType *asPointerOrReference(const DIType *Type);

bool isUnsignedType(const DIType *Type);
uint64_t sizeInBytes(const DIType *Type);

/// How a number or a pointer of this type is stored. Null for any other type.
Type *storedType(const DIType *Source, const Module &M);

const DIType *pointerToType(const DIType *Pointee, Module &M);
/// For `int[2][3]`, the type `int[3]`.
const DIType *elementType(const DICompositeType &Array, Module &M);
/// 0 if the type does not say.
uint64_t elementCount(const DICompositeType &Array);

/// The base classes and anonymous members that lead to a field, and then the field.
using FieldPath = SmallVector<const DIDerivedType *, 4>;

/// Visits each named field, a class's own before those that it inherits.
void forEachField(const DICompositeType &Record, function_ref<void(const FieldPath &)> Visit);
/// Empty if there is none.
FieldPath findField(const DICompositeType &Record, StringRef Name);

int64_t enumeratorValue(const DIEnumerator &Enumerator);
/// The first name of each value. Empty unless the type is an enum.
std::map<int64_t, StringRef> enumeratorNames(const DIType *Type);

/// Roughly as the source spells it, for messages.
std::string typeName(const DIType *Type);

/// Such as `(const char *text, size_t n) -> int`. Empty without debug information.
std::string declaredSignature(Function &F);

} // namespace tally

#endif
