<tool id="tfpm_evaluate" name="tfpm evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a model on a test set, or a recipe by cross-validation</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        tfpm evaluate
        @LABELLED@
        #if $test.mode == 'model'
            #set $model = $test.model
            @MODEL@
            #if $model.name == 'default'
                --task $test.task
            #end if
        #else
            #set $recipe = $test.recipe
            @RECIPE@
            #if str($test.folds)
                --folds $test.folds
            #else
                --jackknife
            #end if
        #end if
        $group_homologs --plot curves.png
        @THREADS@ -o measures.tsv
    ]]></command>
    <inputs>
        <expand macro="labelled"/>
        <conditional name="test">
            <param name="mode" type="select" label="Measure">
                <option value="model" selected="true">A model, on these proteins</option>
                <option value="recipe">A recipe, by cross-validation</option>
            </param>
            <when value="model">
                <expand macro="model"/>
                <expand macro="task" label="For the default model, a positive protein is"/>
            </when>
            <when value="recipe">
                <expand macro="recipe"/>
                <param argument="--folds" type="integer" min="2" value="10" optional="true" label="Folds" help="Leave empty for the jackknife, which is quick only for an SVM with its features, C and gamma fixed."/>
            </when>
        </conditional>
        <param argument="--group-homologs" type="boolean" truevalue="--group-homologs" falsevalue="--no-group-homologs" checked="true" label="Keep homologs together" help="The figures then hold for new families. Switch it off only to follow a paper, or to measure new members of the families that you have."/>
    </inputs>
    <outputs>
        <data name="measures" format="tabular" from_work_dir="measures.tsv" label="${tool.name} on ${on_string}: measures">
            <actions>
                <expand macro="column_names" names="measure,value,low,high"/>
            </actions>
        </data>
        <data name="plot" format="png" from_work_dir="curves.png" label="${tool.name} on ${on_string}: ROC and precision-recall curves"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_table"/>
            <conditional name="test">
                <param name="mode" value="recipe"/>
                <section name="recipe">
                    <conditional name="source">
                        <param name="kind" value="rgdc"/>
                        <param name="alphabet" value="8"/>
                        <param name="gap" value="0"/>
                    </conditional>
                    <param name="classifier" value="forest"/>
                </section>
                <param name="folds" value="3"/>
            </conditional>
            <output name="measures">
                <assert_contents>
                    <has_line_matching expression="auc\t0\.[6-9]\d*\t0\.\d+\t[0-9.]+"/>
                    <has_line_matching expression="baseline_auc\t0\.\d+\t.*"/>
                    <has_line_matching expression="positives\t30\t\t"/>
                </assert_contents>
            </output>
            <output name="plot">
                <assert_contents>
                    <has_image_width min="500"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <expand macro="test_files"/>
            <conditional name="test">
                <param name="mode" value="model"/>
                <conditional name="model">
                    <param name="name" value="own"/>
                    <param name="file" value="model.onnx" ftype="onnx"/>
                </conditional>
            </conditional>
            <output name="measures">
                <assert_contents>
                    <has_line_matching expression="seen_positives\t30\t\t"/>
                    <has_line_matching expression="auc\t\t\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <expand macro="test_table"/>
            <conditional name="test">
                <param name="mode" value="recipe"/>
                <section name="recipe">
                    <conditional name="source">
                        <param name="kind" value="table"/>
                        <param name="features" value="selected.tsv" ftype="tsv"/>
                    </conditional>
                </section>
            </conditional>
            <expand macro="refuses" cause="would leak them"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Compares calls with your labels, and gives each measure with a 95% interval (low, high), and the ROC and precision-recall curves.

================= =====================================================================================
Measure           Meaning
================= =====================================================================================
sensitivity       Share of the positives that are found
specificity       Share of the negatives that are passed over
accuracy          Share of all calls that are right
mcc               Agreement of calls and labels: 0 is chance and 1 is perfect, even if positives are rare
auc               Chance that a positive scores above a negative: 0.5 is guessing
average_precision Mean share of true positives among the calls, over all thresholds
baseline_auc, mcc The same for the label of the nearest labelled homolog, as a BLAST search would give
================= =====================================================================================

**How far to trust it**

Proteins that a model was trained on, and their near-copies, are measured apart in rows that start with ``seen_``. In
cross-validation, selection and every choice of settings happen inside each fold, and homologs share a fold. If the baseline
does as well as the recipe, a BLAST search of your labelled proteins would serve you as well.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
