//! The VST3 interfaces that nice-plug answers entirely.

use super::component::Component;
use vst3::Steinberg::Vst::ChannelContext::IInfoListenerTrait;
use vst3::Steinberg::Vst::{
    BusDirection, CString, CtrlNumber, IAttributeList, IMidiMappingTrait, IProcessContextRequirementsTrait,
    IUnitInfoTrait, MediaType, ParamID, ProgramListID, ProgramListInfo, String128, UnitID, UnitInfo,
};
use vst3::Steinberg::{IBStream, int16, int32, tresult, uint32};

impl IMidiMappingTrait for Component {
    inherit! {
        getMidiControllerAssignment(bus: int32, channel: int16, controller: CtrlNumber, id: *mut ParamID) -> tresult;
    }
}

impl IProcessContextRequirementsTrait for Component {
    inherit! {
        getProcessContextRequirements() -> uint32;
    }
}

impl IInfoListenerTrait for Component {
    inherit! {
        setChannelContextInfos(list: *mut IAttributeList) -> tresult;
    }
}

impl IUnitInfoTrait for Component {
    inherit! {
        getUnitCount() -> int32;
        getUnitInfo(index: int32, info: *mut UnitInfo) -> tresult;
        getProgramListCount() -> int32;
        getProgramListInfo(index: int32, info: *mut ProgramListInfo) -> tresult;
        getProgramName(list: ProgramListID, program: int32, name: *mut String128) -> tresult;
        getProgramInfo(list: ProgramListID, program: int32, attribute: CString, value: *mut String128) -> tresult;
        hasProgramPitchNames(list: ProgramListID, program: int32) -> tresult;
        getProgramPitchName(list: ProgramListID, program: int32, pitch: int16, name: *mut String128) -> tresult;
        getSelectedUnit() -> UnitID;
        selectUnit(id: UnitID) -> tresult;
        getUnitByBus(media: MediaType, direction: BusDirection, bus: int32, channel: int32, id: *mut UnitID) -> tresult;
        setUnitProgramData(list_or_unit: int32, program: int32, data: *mut IBStream) -> tresult;
    }
}
