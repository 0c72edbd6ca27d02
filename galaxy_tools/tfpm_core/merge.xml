<tool id="tfpm_merge" name="tfpm merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the predictions of parts into one table</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_PROTEINS@
        tfpm merge proteins
        #for $table in $tables
            '$table'
        #end for
        -o predictions.tsv
    ]]></command>
    <inputs>
        <expand macro="proteins"/>
        <param name="tables" type="data" format="tabular" multiple="true" label="Predictions of the parts"/>
    </inputs>
    <outputs>
        <data name="predictions" format="tabular" from_work_dir="predictions.tsv" metadata_source="tables" label="${tool.name} on ${on_string}: predictions"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <param name="tables" value="part_2.tabular,part_1.tabular" ftype="tabular"/>
            <output name="predictions" file="predictions.tabular"/>
        </test>
        <test expect_failure="true">
            <param name="proteins" value="queries.fasta"/>
            <param name="tables" value="part_1.tabular" ftype="tabular"/>
            <expand macro="refuses" cause="no row for GFP"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins the prediction tables of the parts from tfpm split into exactly the table that one job on the whole FASTA gives. Give it
the FASTA that was split. It refuses if a part is missing.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
