<tool id="tfpm_report" name="tfpm report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>summarise predictions as a page, an image and a table</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0337"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        ln -s '$table' predictions &&
        tfpm report predictions --title '$title' --png summary.png --summary summary.tsv -o report.html
    ]]></command>
    <inputs>
        <param name="table" type="data" format="tabular" label="Predictions" help="From tfpm predict."/>
        <param argument="--title" type="text" value="Predictions" optional="false" label="Title">
            <validator type="regex" message="Use letters, digits, blanks and . , ( ) - only, and start with a letter or digit">^[A-Za-z0-9][A-Za-z0-9 .,()_-]*$</validator>
        </param>
    </inputs>
    <outputs>
        <data name="image" format="png" from_work_dir="summary.png" label="${tool.name} on ${on_string}: summary image"/>
        <data name="summary" format="tabular" from_work_dir="summary.tsv" label="${tool.name} on ${on_string}: summary table">
            <actions>
                <expand macro="column_names" names="section,name,count"/>
            </actions>
        </data>
        <data name="page" format="html" from_work_dir="report.html" label="${tool.name} on ${on_string}: interactive page"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="table" value="predictions.tabular" ftype="tabular"/>
            <param name="title" value="Four proteins"/>
            <output name="image">
                <assert_contents>
                    <has_image_width min="500"/>
                </assert_contents>
            </output>
            <output name="summary">
                <assert_contents>
                    <has_line_matching expression="total\tProteins\t4"/>
                    <has_line_matching expression="family\tbHLH\t1"/>
                </assert_contents>
            </output>
            <output name="page">
                <assert_contents>
                    <has_text text="&lt;h1&gt;Four proteins&lt;/h1&gt;"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="table" value="labels.tsv" ftype="tabular"/>
            <expand macro="refuses" cause="is not a table from"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Summarises a table from tfpm predict: counts, families and the distributions of the scores, as an image and as a table.

The interactive page adds a table that you can sort and search, with each transcription factor's DNA-binding region drawn on
its sequence. Unless your Galaxy's admin has allowed this tool's pages, Galaxy shows it as source code: download it and open
it in your browser. It is one file and needs no network.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
