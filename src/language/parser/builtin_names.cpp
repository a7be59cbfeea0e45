#include "language/parser/builtin_names.hpp"

#include <string>

namespace rondo::language {
namespace {

bool strip_prefix(std::string_view& name, std::string_view prefix) {
    if (!name.starts_with(prefix)) return false;
    name.remove_prefix(prefix.size());
    return true;
}

bool strip_suffix(std::string_view& name, std::string_view suffix) {
    if (!name.ends_with(suffix)) return false;
    name.remove_suffix(suffix.size());
    return true;
}

std::string_view strip_rounding(std::string_view& name) {
    for (const std::string_view suffix : {"_rte", "_rtz", "_rtp", "_rtn"}) {
        if (strip_suffix(name, suffix)) return suffix.substr(1);
    }
    return {};
}

}  // namespace

std::optional<ConversionName> read_conversion_name(std::string_view name) {
    if (!strip_prefix(name, "convert_")) return std::nullopt;
    const std::string_view rounding = strip_rounding(name);
    const bool saturates = strip_suffix(name, "_sat");
    const std::optional<Type> type = standard_type(name);
    if (!type || spelling(*type) != name || !type->is(TypeKind::number) || type->scalar == Scalar::boolean ||
        (saturates && type->holds_floats())) {
        return std::nullopt;
    }
    return ConversionName{*type, saturates, rounding};
}

std::optional<TransferName> read_transfer_name(std::string_view name) {
    TransferName transfer;
    transfer.stores = strip_prefix(name, "vstore");
    if (!transfer.stores && !strip_prefix(name, "vload")) return std::nullopt;
    transfer.aligned = strip_prefix(name, "a_half");
    transfer.as_half = transfer.aligned || strip_prefix(name, "_half");
    if (transfer.stores && transfer.as_half) transfer.rounding = strip_rounding(name);

    const std::optional<Type> vector = standard_type(std::string("float").append(name));
    if (!vector || (!transfer.as_half && !vector->is_vector())) return std::nullopt;
    transfer.lanes = vector->lanes;
    return transfer;
}

}  // namespace rondo::language
