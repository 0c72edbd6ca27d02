<tool id="tfpm_split" name="tfpm split" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>proteins into parts for separate jobs</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3359"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_PROTEINS@
        tfpm split proteins --size $size -o parts
    ]]></command>
    <inputs>
        <expand macro="proteins"/>
        <param argument="--size" type="integer" min="1" value="1000" label="Proteins in each part"/>
    </inputs>
    <outputs>
        <collection name="parts" type="list" label="${tool.name} on ${on_string}">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.fasta" format="fasta" directory="parts"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <param name="size" value="3"/>
            <output_collection name="parts" type="list" count="2">
                <element name="part_00002">
                    <assert_contents>
                        <has_line_matching expression="&gt;4_\w+ GFP"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_failure="true">
            <param name="proteins" value="dna.fasta"/>
            <expand macro="refuses" cause="holds nucleotide sequences"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts a protein FASTA into a collection, so that Galaxy runs the profile and predict tools on each part as a job of its own.
Inside the parts, proteins go by their record number. tfpm merge restores their ids, and the records that cannot be scored.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
