//! UIMA XMI and BioC.

use super::*;

fn xmi(annotations: &str, members: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
        xmlns:seg="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore"
        xmlns:pos="http:///de/tudarmstadt/ukp/dkpro/core/api/lexmorph/type/pos.ecore"
        xmlns:ner="http:///de/tudarmstadt/ukp/dkpro/core/api/ner/type.ecore" xmlns:custom="http:///webanno/custom.ecore">
        {annotations}<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="🙂 Ada&#13;&#10;walks daily"/>
        <cas:View sofa="1" members="{members}"/></xmi:XMI>"#
    )
}

#[test]
fn xmi_gives_annotated_layers_in_utf16_units() {
    let annotations = r#"<seg:Token xmi:id="2" sofa="1" begin="3" end="6"/>
        <pos:POS xmi:id="3" sofa="1" begin="3" end="6" PosValue="NNP"/>
        <ner:NamedEntity xmi:id="4" sofa="1" begin="3" end="6" value="PER" identifier="http://x/Q1"/>
        <custom:Event xmi:id="5" sofa="1" begin="8" end="13" tense="now" polarity="POS" when="9"/>
        <custom:Span xmi:id="6" sofa="1" begin="14" end="19" label="Time" certainty="high"/>
        <custom:Span xmi:id="7" sofa="1" begin="0" end="2" label="Deleted"/>
        <custom:Link xmi:id="8" sofa="1" begin="8" end="13" Governor="4" Dependent="5" label="does"/>
        <custom:EventWhenLink xmi:id="9" role="at" target="6"/>"#;
    let notices = check(
        &[("a.xml", &xmi(annotations, "2 3 4 5 6 8"))],
        &["a: Ada=PER, walks=Event, daily=Time, 1>2=at, 0>1=does"],
    );
    assert_holds(&notices, "grammar layers were left out");
}

#[test]
fn xmi_that_is_untouched_or_wrong_is_reported() {
    assert_holds(&check(&[("a.xmi", &xmi("", "")), ("TypeSystem.xml", "<types/>")], &["a: "]), "no spans");
    refused(&[("a.xmi", xmi(r#"<custom:Span xmi:id="2" sofa="1" begin="3" end="99"/>"#, "2"))], "a.xmi, line 5");
    refused(&[("a.xmi", "<XMI/>")], "holds no text");
}

fn bioc(annotations: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><!DOCTYPE collection SYSTEM "BioC.dtd"><collection><source/>
        <document><id>7</id><passage><offset>0</offset><text>Title</text></passage>
        <passage><offset>6</offset><text>É🙂 has gout and pain</text>{annotations}</passage></document>
        <document><id>8</id><passage><offset>0</offset><sentence><offset>0</offset><text>None</text></sentence></passage></document>
        </collection>"#
    )
}

fn mention(id: &str, offset: u32, quote: &str) -> String {
    let location = format!(r#"<location offset="{offset}" length="{}"/>"#, quote.len());
    format!(r#"<annotation id="{id}"><infon key="type">D</infon>{location}<text>{quote}</text></annotation>"#)
}

#[test]
fn bioc_spans_are_found_in_code_points_utf16_units_or_bytes() {
    let relation = r#"<relation><infon key="type">causes</infon><node refid="a"/><node refid="b"/></relation>"#;
    for gout in [13, 14, 17] {
        let file = bioc(&(mention("a", gout, "gout") + &mention("b", gout + 9, "pain") + relation));
        check(&[("a.xml", &file)], &["7: gout=D, pain=D, 0>1=causes", "8: "]);
    }
    refused(&[("a.xml", bioc(&mention("a", 10, "gout")))], "a.xml, line 3: the span should read \"gout\"");
}

#[test]
fn bioc_with_no_annotations_is_unlabelled() {
    check(&[("a.xml", &bioc(""))], &["7 unlabelled", "8 unlabelled"]);
    assert_eq!(first_document("a.xml", &bioc("")).text, "Title\nÉ🙂 has gout and pain");
}
