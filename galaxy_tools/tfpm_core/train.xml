<tool id="tfpm_train" name="tfpm train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a classifier on your own labels</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        tfpm train
        @LABELLED@
        --task $task
        @RECIPE@
        @THREADS@ -o model.onnx &&
        tfpm card model.onnx > card.json
    ]]></command>
    <inputs>
        <expand macro="labelled"/>
        <expand macro="task"/>
        <expand macro="recipe"/>
    </inputs>
    <outputs>
        <data name="model" format="onnx" from_work_dir="model.onnx" label="${tool.name} on ${on_string}: model"/>
        <data name="card" format="json" from_work_dir="card.json" label="${tool.name} on ${on_string}: model card"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_files"/>
            <section name="recipe">
                <conditional name="source">
                    <param name="kind" value="rgdc"/>
                    <param name="alphabet" value="8"/>
                    <param name="gap" value="0"/>
                </conditional>
                <param name="c" value="1"/>
            </section>
            <output name="card">
                <assert_contents>
                    <has_json_property_with_value property="positives" value="30"/>
                    <has_text text="rgdc_op8_g0_G_G"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <expand macro="test_table"/>
            <param name="task" value="dbp"/>
            <section name="recipe">
                <conditional name="source">
                    <param name="kind" value="table"/>
                    <param name="features" value="features.tsv" ftype="tsv"/>
                </conditional>
                <conditional name="selection">
                    <param name="ranker" value="forest"/>
                    <param name="top" value="5"/>
                </conditional>
                <param name="classifier" value="xgboost"/>
            </section>
            <output name="card">
                <assert_contents>
                    <has_json_property_with_text property="task" text="dbp"/>
                    <has_text text="rgdc_op5" n="5"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <conditional name="labelled">
                <param name="given" value="files"/>
                <param name="positive" value="train_positive.fasta"/>
                <param name="negative" value="labelled.fasta"/>
            </conditional>
            <expand macro="refuses" cause="conflicting labels: 30"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits a classifier to proteins that you have labelled, and writes one model file for tfpm predict. The model remembers which
features it needs and computes them itself, so it cannot be given the wrong ones. Its card lists what was chosen. The file
also holds your training sequences and their labels, so share it as you would share them.

An SVM tries the papers' settings by cross-validation, with homologs kept together, and keeps the best. The threshold for a
call is chosen in the same way. Training stops, with the reason, if a sequence has
both labels (tfpm audit lists them), or if proteins left out of training score against their labels.

Training does not tell you how good the model is. Run tfpm evaluate with the same recipe for that.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
