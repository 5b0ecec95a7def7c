#include "reflect/grammar.h"

#include "base/array.h"

#include <string.h>

#define ONLY(opcode) opcode, opcode

// Sorted by opcode. It holds every core instruction that a shader may use. One from an extension need only be here if
// ANY_ACCESS would be too coarse for it, or if it stands outside a block.
static const Grammar grammars[] = {
    {ONLY(SpvOpNop), ANYWHERE, NO_ACCESS, ""},
    {ONLY(SpvOpUndef), IN_DECLARATIONS_OR_BLOCK, NO_ACCESS, "TR"},
    {ONLY(SpvOpSourceContinued), IN_DEBUG, NO_ACCESS, "s"},
    {ONLY(SpvOpSource), IN_DEBUG, NO_ACCESS, "nn?i?s"},
    {ONLY(SpvOpSourceExtension), IN_DEBUG, NO_ACCESS, "s"},
    {ONLY(SpvOpName), IN_DEBUG, NO_ACCESS, "is"},
    {ONLY(SpvOpMemberName), IN_DEBUG, NO_ACCESS, "ins"},
    {ONLY(SpvOpString), IN_DEBUG, NO_ACCESS, "Rs"},
    {ONLY(SpvOpLine), ANYWHERE, NO_ACCESS, "inn"},
    {ONLY(SpvOpExtension), IN_EXTENSIONS, NO_ACCESS, "s"},
    {ONLY(SpvOpExtInstImport), IN_IMPORTS, NO_ACCESS, "Rs"},
    {ONLY(SpvOpExtInst), IN_BLOCK, ANY_ACCESS, "TRin*x"},
    {ONLY(SpvOpMemoryModel), IN_MEMORY_MODEL, NO_ACCESS, "nn"},
    {ONLY(SpvOpEntryPoint), IN_ENTRY_POINTS, NO_ACCESS, "nfs*w"},
    {ONLY(SpvOpExecutionMode), IN_EXECUTION_MODES, NO_ACCESS, "fn*n"},
    {ONLY(SpvOpCapability), IN_CAPABILITIES, NO_ACCESS, "n"},
    {SpvOpTypeVoid, SpvOpTypeBool, IN_DECLARATIONS, NO_ACCESS, "R"},
    {ONLY(SpvOpTypeInt), IN_DECLARATIONS, NO_ACCESS, "Rnn"},
    {ONLY(SpvOpTypeFloat), IN_DECLARATIONS, NO_ACCESS, "Rn?n"},
    {SpvOpTypeVector, SpvOpTypeMatrix, IN_DECLARATIONS, NO_ACCESS, "Rtn"},
    {ONLY(SpvOpTypeImage), IN_DECLARATIONS, NO_ACCESS, "Rtnnnnnn?n"},
    {ONLY(SpvOpTypeSampler), IN_DECLARATIONS, NO_ACCESS, "R"},
    {ONLY(SpvOpTypeSampledImage), IN_DECLARATIONS, NO_ACCESS, "Rt"},
    {ONLY(SpvOpTypeArray), IN_DECLARATIONS, NO_ACCESS, "Rtv"},
    {ONLY(SpvOpTypeRuntimeArray), IN_DECLARATIONS, NO_ACCESS, "Rt"},
    {ONLY(SpvOpTypeStruct), IN_DECLARATIONS, NO_ACCESS, "R*t"},
    {ONLY(SpvOpTypePointer), IN_DECLARATIONS, NO_ACCESS, "Rnt"},
    {ONLY(SpvOpTypeFunction), IN_DECLARATIONS, NO_ACCESS, "Rt*t"},
    {ONLY(SpvOpTypeForwardPointer), IN_DECLARATIONS, NO_ACCESS, "in"},
    {SpvOpConstantTrue, SpvOpConstantFalse, IN_DECLARATIONS, NO_ACCESS, "TR"},
    {ONLY(SpvOpConstant), IN_DECLARATIONS, NO_ACCESS, "TRn?n"},
    {ONLY(SpvOpConstantComposite), IN_DECLARATIONS, NO_ACCESS, "TR*v"},
    {ONLY(SpvOpConstantNull), IN_DECLARATIONS, NO_ACCESS, "TR"},
    {SpvOpSpecConstantTrue, SpvOpSpecConstantFalse, IN_DECLARATIONS, NO_ACCESS, "TR"},
    {ONLY(SpvOpSpecConstant), IN_DECLARATIONS, NO_ACCESS, "TRn?n"},
    {ONLY(SpvOpSpecConstantComposite), IN_DECLARATIONS, NO_ACCESS, "TR*v"},
    {ONLY(SpvOpSpecConstantOp), IN_DECLARATIONS, NO_ACCESS, "TRnv*n"},
    {ONLY(SpvOpFunction), IN_FUNCTIONS, NO_ACCESS, "TRnt"},
    {ONLY(SpvOpFunctionParameter), IN_FUNCTIONS, NO_ACCESS, "TR"},
    {ONLY(SpvOpFunctionEnd), IN_FUNCTIONS, NO_ACCESS, ""},
    {ONLY(SpvOpFunctionCall), IN_BLOCK, NO_ACCESS, "TRf*v"},
    {ONLY(SpvOpVariable), IN_DECLARATIONS_OR_BLOCK, NO_ACCESS, "TRn?v"},
    {ONLY(SpvOpImageTexelPointer), IN_BLOCK, NO_ACCESS, "TRpvv"},
    {ONLY(SpvOpLoad), IN_BLOCK, READS_FIRST, "TRp*n"},
    {ONLY(SpvOpStore), IN_BLOCK, WRITES_FIRST, "pv*n"},
    {ONLY(SpvOpCopyMemory), IN_BLOCK, ANY_ACCESS, "pp*n"},
    {ONLY(SpvOpCopyMemorySized), IN_BLOCK, ANY_ACCESS, "ppv*n"},
    {SpvOpAccessChain, SpvOpInBoundsAccessChain, IN_BLOCK, NO_ACCESS, "TRp*v"},
    {ONLY(SpvOpPtrAccessChain), IN_BLOCK, NO_ACCESS, "TRpv*v"},
    {ONLY(SpvOpArrayLength), IN_BLOCK, NO_ACCESS, "TRpn"},
    {ONLY(SpvOpInBoundsPtrAccessChain), IN_BLOCK, NO_ACCESS, "TRpv*v"},
    {ONLY(SpvOpDecorate), IN_ANNOTATIONS, NO_ACCESS, "in*n"},
    {ONLY(SpvOpMemberDecorate), IN_ANNOTATIONS, NO_ACCESS, "inn*n"},
    {ONLY(SpvOpDecorationGroup), IN_ANNOTATIONS, NO_ACCESS, "R"},
    {ONLY(SpvOpGroupDecorate), IN_ANNOTATIONS, NO_ACCESS, "i*i"},
    {ONLY(SpvOpGroupMemberDecorate), IN_ANNOTATIONS, NO_ACCESS, "i*in"},
    {ONLY(SpvOpVectorExtractDynamic), IN_BLOCK, NO_ACCESS, "TRvv"},
    {ONLY(SpvOpVectorInsertDynamic), IN_BLOCK, NO_ACCESS, "TRvvv"},
    {ONLY(SpvOpVectorShuffle), IN_BLOCK, NO_ACCESS, "TRvv*n"},
    {ONLY(SpvOpCompositeConstruct), IN_BLOCK, NO_ACCESS, "TR*v"},
    {ONLY(SpvOpCompositeExtract), IN_BLOCK, NO_ACCESS, "TRv*n"},
    {ONLY(SpvOpCompositeInsert), IN_BLOCK, NO_ACCESS, "TRvv*n"},
    {SpvOpCopyObject, SpvOpTranspose, IN_BLOCK, NO_ACCESS, "TRv"},
    {ONLY(SpvOpSampledImage), IN_BLOCK, NO_ACCESS, "TRmv"},
    {SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod, IN_BLOCK, READS_FIRST, "TRmv?n*v"},
    {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod, IN_BLOCK, READS_FIRST, "TRmvv?n*v"},
    {SpvOpImageSampleProjImplicitLod, SpvOpImageSampleProjExplicitLod, IN_BLOCK, READS_FIRST, "TRmv?n*v"},
    {SpvOpImageSampleProjDrefImplicitLod, SpvOpImageSampleProjDrefExplicitLod, IN_BLOCK, READS_FIRST, "TRmvv?n*v"},
    {ONLY(SpvOpImageFetch), IN_BLOCK, READS_FIRST, "TRmv?n*v"},
    {SpvOpImageGather, SpvOpImageDrefGather, IN_BLOCK, READS_FIRST, "TRmvv?n*v"},
    {ONLY(SpvOpImageRead), IN_BLOCK, READS_FIRST, "TRmv?n*v"},
    {ONLY(SpvOpImageWrite), IN_BLOCK, WRITES_FIRST, "mvv?n*v"},
    {ONLY(SpvOpImage), IN_BLOCK, NO_ACCESS, "TRm"},
    {ONLY(SpvOpImageQuerySizeLod), IN_BLOCK, NO_ACCESS, "TRmv"},
    {ONLY(SpvOpImageQuerySize), IN_BLOCK, NO_ACCESS, "TRm"},
    {ONLY(SpvOpImageQueryLod), IN_BLOCK, NO_ACCESS, "TRmv"},
    {SpvOpImageQueryLevels, SpvOpImageQuerySamples, IN_BLOCK, NO_ACCESS, "TRm"},
    {SpvOpConvertFToU, SpvOpConvertPtrToU, IN_BLOCK, NO_ACCESS, "TRv"},
    {ONLY(SpvOpConvertUToPtr), IN_BLOCK, NO_ACCESS, "TRv"},
    {ONLY(SpvOpBitcast), IN_BLOCK, NO_ACCESS, "TRv"},
    {SpvOpSNegate, SpvOpFNegate, IN_BLOCK, NO_ACCESS, "TRv"},
    {SpvOpIAdd, SpvOpSMulExtended, IN_BLOCK, NO_ACCESS, "TRvv"},
    {SpvOpAny, SpvOpIsInf, IN_BLOCK, NO_ACCESS, "TRv"},
    {SpvOpLogicalEqual, SpvOpLogicalAnd, IN_BLOCK, NO_ACCESS, "TRvv"},
    {ONLY(SpvOpLogicalNot), IN_BLOCK, NO_ACCESS, "TRv"},
    {ONLY(SpvOpSelect), IN_BLOCK, NO_ACCESS, "TRvvv"},
    {SpvOpIEqual, SpvOpFUnordGreaterThanEqual, IN_BLOCK, NO_ACCESS, "TRvv"},
    {SpvOpShiftRightLogical, SpvOpBitwiseAnd, IN_BLOCK, NO_ACCESS, "TRvv"},
    {ONLY(SpvOpNot), IN_BLOCK, NO_ACCESS, "TRv"},
    {ONLY(SpvOpBitFieldInsert), IN_BLOCK, NO_ACCESS, "TRvvvv"},
    {SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, IN_BLOCK, NO_ACCESS, "TRvvv"},
    {SpvOpBitReverse, SpvOpBitCount, IN_BLOCK, NO_ACCESS, "TRv"},
    {SpvOpDPdx, SpvOpFwidthCoarse, IN_BLOCK, NO_ACCESS, "TRv"},
    {SpvOpEmitVertex, SpvOpEndPrimitive, IN_BLOCK, NO_ACCESS, ""},
    {SpvOpEmitStreamVertex, SpvOpEndStreamPrimitive, IN_BLOCK, NO_ACCESS, "v"},
    {ONLY(SpvOpControlBarrier), IN_BLOCK, NO_ACCESS, "vvv"},
    {ONLY(SpvOpMemoryBarrier), IN_BLOCK, NO_ACCESS, "vv"},
    {ONLY(SpvOpAtomicLoad), IN_BLOCK, READS_FIRST, "TRpvv"},
    {ONLY(SpvOpAtomicStore), IN_BLOCK, WRITES_FIRST, "pvvv"},
    {ONLY(SpvOpAtomicExchange), IN_BLOCK, ANY_ACCESS, "TRpvvv"},
    {ONLY(SpvOpAtomicCompareExchange), IN_BLOCK, ANY_ACCESS, "TRpvvvvv"},
    {SpvOpAtomicIIncrement, SpvOpAtomicIDecrement, IN_BLOCK, ANY_ACCESS, "TRpvv"},
    {SpvOpAtomicIAdd, SpvOpAtomicXor, IN_BLOCK, ANY_ACCESS, "TRpvvv"},
    {ONLY(SpvOpPhi), IN_BLOCK, NO_ACCESS, "TR*wl"},
    {ONLY(SpvOpLoopMerge), IN_BLOCK, NO_ACCESS, "lln*n"},
    {ONLY(SpvOpSelectionMerge), IN_BLOCK, NO_ACCESS, "ln"},
    {ONLY(SpvOpLabel), IN_FUNCTIONS, NO_ACCESS, "R"},
    {ONLY(SpvOpBranch), ENDS_BLOCK, NO_ACCESS, "l"},
    {ONLY(SpvOpBranchConditional), ENDS_BLOCK, NO_ACCESS, "vll*n"},
    {ONLY(SpvOpSwitch), ENDS_BLOCK, NO_ACCESS, "vl*n"},
    {SpvOpKill, SpvOpReturn, ENDS_BLOCK, NO_ACCESS, ""},
    {ONLY(SpvOpReturnValue), ENDS_BLOCK, NO_ACCESS, "v"},
    {ONLY(SpvOpUnreachable), ENDS_BLOCK, NO_ACCESS, ""},
    {SpvOpGroupAll, SpvOpGroupAny, IN_BLOCK, NO_ACCESS, "TRvv"},
    {ONLY(SpvOpGroupBroadcast), IN_BLOCK, NO_ACCESS, "TRvvv"},
    {SpvOpGroupIAdd, SpvOpGroupSMax, IN_BLOCK, NO_ACCESS, "TRvnv"},
    {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseSampleExplicitLod, IN_BLOCK, READS_FIRST, "TRmv?n*v"},
    {SpvOpImageSparseSampleDrefImplicitLod, SpvOpImageSparseSampleDrefExplicitLod, IN_BLOCK, READS_FIRST, "TRmvv?n*v"},
    {ONLY(SpvOpImageSparseFetch), IN_BLOCK, READS_FIRST, "TRmv?n*v"},
    {SpvOpImageSparseGather, SpvOpImageSparseDrefGather, IN_BLOCK, READS_FIRST, "TRmvv?n*v"},
    {ONLY(SpvOpImageSparseTexelsResident), IN_BLOCK, NO_ACCESS, "TRv"},
    {ONLY(SpvOpNoLine), ANYWHERE, NO_ACCESS, ""},
    {ONLY(SpvOpImageSparseRead), IN_BLOCK, READS_FIRST, "TRmv?n*v"},
    {ONLY(SpvOpModuleProcessed), IN_DEBUG, NO_ACCESS, "s"},
    {ONLY(SpvOpExecutionModeId), IN_EXECUTION_MODES, NO_ACCESS, "fn*i"},
    {ONLY(SpvOpDecorateId), IN_ANNOTATIONS, NO_ACCESS, "in*i"},
    {ONLY(SpvOpGroupNonUniformElect), IN_BLOCK, NO_ACCESS, "TRv"},
    {SpvOpGroupNonUniformAll, SpvOpGroupNonUniformAllEqual, IN_BLOCK, NO_ACCESS, "TRvv"},
    {ONLY(SpvOpGroupNonUniformBroadcast), IN_BLOCK, NO_ACCESS, "TRvvv"},
    {SpvOpGroupNonUniformBroadcastFirst, SpvOpGroupNonUniformInverseBallot, IN_BLOCK, NO_ACCESS, "TRvv"},
    {ONLY(SpvOpGroupNonUniformBallotBitExtract), IN_BLOCK, NO_ACCESS, "TRvvv"},
    {ONLY(SpvOpGroupNonUniformBallotBitCount), IN_BLOCK, NO_ACCESS, "TRvnv"},
    {SpvOpGroupNonUniformBallotFindLSB, SpvOpGroupNonUniformBallotFindMSB, IN_BLOCK, NO_ACCESS, "TRvv"},
    {SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformShuffleDown, IN_BLOCK, NO_ACCESS, "TRvvv"},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, IN_BLOCK, NO_ACCESS, "TRvnv?v"},
    {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap, IN_BLOCK, NO_ACCESS, "TRvvv"},
    {ONLY(SpvOpCopyLogical), IN_BLOCK, NO_ACCESS, "TRv"},
    {SpvOpPtrEqual, SpvOpPtrDiff, IN_BLOCK, NO_ACCESS, "TRpp"},
    {ONLY(SpvOpTerminateInvocation), ENDS_BLOCK, NO_ACCESS, ""},
    {SpvOpSubgroupBallotKHR, SpvOpSubgroupFirstInvocationKHR, IN_BLOCK, NO_ACCESS, "TRv"},
    {ONLY(SpvOpSubgroupReadInvocationKHR), IN_BLOCK, NO_ACCESS, "TRvv"},
    {ONLY(OP_EXT_INST_WITH_FORWARD_REFS), IN_BLOCK, ANY_ACCESS, "TRin*x"},
    {ONLY(OP_TYPE_COOPERATIVE_MATRIX), IN_DECLARATIONS, NO_ACCESS, "Rtvvvv"},
    {ONLY(OP_COOPERATIVE_MATRIX_LOAD), IN_BLOCK, READS_FIRST, "TRpv?v*n"},
    {ONLY(OP_COOPERATIVE_MATRIX_STORE), IN_BLOCK, WRITES_FIRST, "pvv?v*n"},
    {ONLY(OP_COOPERATIVE_MATRIX_LENGTH), IN_BLOCK, NO_ACCESS, "TRt"},
    {OP_CONSTANT_COMPOSITE_REPLICATE, OP_SPEC_CONSTANT_COMPOSITE_REPLICATE, IN_DECLARATIONS, NO_ACCESS, "TRv"},
    {ONLY(SpvOpTypeRayQueryKHR), IN_DECLARATIONS, NO_ACCESS, "R"},
    {ONLY(SpvOpRayQueryInitializeKHR), IN_BLOCK, NO_ACCESS, "pvvvvvvv"},
    {ONLY(SpvOpEmitMeshTasksEXT), ENDS_BLOCK, NO_ACCESS, "vvv?p"},
    {ONLY(SpvOpSetMeshOutputsEXT), IN_BLOCK, NO_ACCESS, "vv"},
    {ONLY(SpvOpTypeAccelerationStructureKHR), IN_DECLARATIONS, NO_ACCESS, "R"},
    {ONLY(SpvOpTypeCooperativeMatrixNV), IN_DECLARATIONS, NO_ACCESS, "Rtvvv"},
    {ONLY(SpvOpCooperativeMatrixLoadNV), IN_BLOCK, READS_FIRST, "TRpvv*n"},
    {ONLY(SpvOpCooperativeMatrixStoreNV), IN_BLOCK, WRITES_FIRST, "pvvv*n"},
    {ONLY(SpvOpDemoteToHelperInvocation), IN_BLOCK, NO_ACCESS, ""},
    {SpvOpAtomicFMinEXT, SpvOpAtomicFMaxEXT, IN_BLOCK, ANY_ACCESS, "TRpvvv"},
    {ONLY(SpvOpDecorateString), IN_ANNOTATIONS, NO_ACCESS, "ins*s"},
    {ONLY(SpvOpMemberDecorateString), IN_ANNOTATIONS, NO_ACCESS, "inns*s"},
    {ONLY(SpvOpAtomicFAddEXT), IN_BLOCK, ANY_ACCESS, "TRpvvv"},
};

const Grammar* agfx_spirv_grammar(uint32_t opcode) {
    const Grammar* candidate = grammars;
    for (size_t count = COUNT_OF(grammars); count > 1; count -= count / 2)
        candidate += candidate[count / 2].first_opcode <= opcode ? count / 2 : 0;
    return opcode <= candidate->last_opcode ? candidate : NULL;
}

static bool starts_with(const char* text, uint32_t size, const char* prefix) {
    return size >= strlen(prefix) && strncmp(text, prefix, strlen(prefix)) == 0;
}

const Grammar* agfx_spirv_extended_grammar(const char* set, uint32_t size) {
    static const Grammar math = {ONLY(SpvOpExtInst), IN_BLOCK, WRITES_POINTERS, "TRinv*v"};
    static const Grammar non_semantic = {ONLY(SpvOpExtInst), ANYWHERE, NO_ACCESS, "TRin*i"};
    static const Grammar debug_info = {ONLY(SpvOpExtInst), ANYWHERE, NO_ACCESS, "TRin*n"};

    if (starts_with(set, size, "GLSL.std.450")) return &math;
    if (starts_with(set, size, "NonSemantic.")) return &non_semantic;
    if (starts_with(set, size, "OpenCL.DebugInfo.") || starts_with(set, size, "DebugInfo")) return &debug_info;
    return agfx_spirv_grammar(SpvOpExtInst);
}

const Grammar* agfx_spirv_unknown_grammar(bool has_type, bool has_result) {
    // The empty range of opcodes marks these as unknown.
    static const Grammar value = {1, 0, ANYWHERE, ANY_ACCESS, "TR*x"};
    static const Grammar type = {1, 0, IN_DECLARATIONS, ANY_ACCESS, "R*x"};
    static const Grammar statement = {1, 0, ANYWHERE, ANY_ACCESS, "*x"};

    if (!has_result) return &statement;
    return has_type ? &value : &type;
}
