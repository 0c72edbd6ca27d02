<tool id="tfpm_audit" name="tfpm audit" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find duplicates, homologs, conflicting labels and overlap with a test set</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        tfpm audit
        @LABELLED@
        #if $test.positive
            --test-positive '$test.positive'
        #end if
        #if $test.negative
            --test-negative '$test.negative'
        #end if
        -o findings.tsv
    ]]></command>
    <inputs>
        <expand macro="labelled"/>
        <section name="test" title="Test set (optional)">
            <param name="positive" argument="--test-positive" type="data" format="fasta,fasta.gz" optional="true" label="Positive test proteins"/>
            <param name="negative" argument="--test-negative" type="data" format="fasta,fasta.gz" optional="true" label="Negative test proteins"/>
        </section>
    </inputs>
    <outputs>
        <data name="findings" format="tabular" from_work_dir="findings.tsv" label="${tool.name} on ${on_string}: findings">
            <actions>
                <expand macro="column_names" names="check,count,ids"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_files"/>
            <section name="test">
                <param name="positive" value="train_negative.fasta"/>
                <param name="negative" value="queries.fasta"/>
            </section>
            <output name="findings">
                <assert_contents>
                    <has_line_matching expression="training_conflicting_sequences\t0\t"/>
                    <has_line_matching expression="test_in_training_with_opposite_label\t30\t.+"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <conditional name="labelled">
                <param name="given" value="table"/>
                <param name="proteins" value="queries.fasta"/>
                <param name="labels" value="labels.tsv"/>
            </conditional>
            <expand macro="refuses" cause="missing from the table"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Checks labelled proteins for what makes a classifier look better than it is: the same sequence twice, the same sequence with
both labels, near-copies and homologs, and test proteins that are also in the training set. Sequences are compared, so different ids do not hide a copy.

Each row is one check, with how many cases it found and their ids. Run it before you train.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
