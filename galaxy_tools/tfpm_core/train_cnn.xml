<tool id="tfpm_train_cnn" name="tfpm train CNN" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the network of Nguyen 2022 on your own labels</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="requirements">
        <requirement type="package" version="2.19.1">tensorflow</requirement>
        <requirement type="package" version="1.17.0">tf2onnx</requirement>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
        tfpm train
        @LABELLED@
        --task $task --classifier cnn --profiles '$profiles'
        --input-length $input_length --learning-rate $learning_rate --epochs $epochs --seed $seed
        @THREADS@ -o model.onnx &&
        tfpm card model.onnx > card.json
    ]]></command>
    <inputs>
        <expand macro="labelled"/>
        <expand macro="task"/>
        <expand macro="profiles" help="Of all the labelled proteins, positive and negative."/>
        <param argument="--input-length" type="integer" min="16" max="10000" value="1500" label="Input length" help="Longer proteins are scored in windows of this length."/>
        <param argument="--learning-rate" type="float" min="0.000001" max="0.1" value="0.0001" label="Learning rate"/>
        <param argument="--epochs" type="integer" min="1" value="200" label="Most epochs" help="Training stops earlier once it no longer improves."/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="model" format="onnx" from_work_dir="model.onnx" label="${tool.name} on ${on_string}: model"/>
        <data name="card" format="json" from_work_dir="card.json" label="${tool.name} on ${on_string}: model card"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_table"/>
            <param name="profiles" value="labelled_pssms.npz" ftype="npz"/>
            <param name="input_length" value="32"/>
            <param name="epochs" value="1"/>
            <output name="card">
                <assert_contents>
                    <has_json_property_with_text property="kind" text="pssm"/>
                    <has_json_property_with_value property="length" value="32"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <expand macro="test_table"/>
            <param name="profiles" value="hmms.npz" ftype="npz"/>
            <expand macro="refuses" cause="has no profile of"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Trains five convolutional networks on your proteins' profiles, each on four fifths of them, and writes one model file that
takes their median, as Nguyen and others (2022) did. A thousand proteins take about an hour on two cores.

It is a tool of its own because it alone needs TensorFlow. The model that it writes runs in tfpm predict without it.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
