<tool id="tfpm_select" name="tfpm select" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>rank features and keep the best</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3936"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        tfpm select '$features' --labels '$labels' --ranker $ranker
        #if $proteins
            --proteins '$proteins'
        #end if
        #if str($top)
            --top $top
        #end if
        --seed $seed --ranking ranking.tsv --plot accuracy.png
        @THREADS@ -o selected.tsv
    ]]></command>
    <inputs>
        <expand macro="features"/>
        <expand macro="labels"/>
        <param argument="--proteins" type="data" format="fasta,fasta.gz" optional="true" label="Protein sequences" help="Those of the feature table, so that homologs are tested together when the number of features is chosen."/>
        <param argument="--ranker" type="select" label="Rank by">
            <expand macro="rankers"/>
        </param>
        <expand macro="top"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="selected" format="tsv" from_work_dir="selected.tsv" label="${tool.name} on ${on_string}: reduced table"/>
        <data name="ranking" format="tabular" from_work_dir="ranking.tsv" label="${tool.name} on ${on_string}: ranking">
            <actions>
                <expand macro="column_names" names="rank,feature,importance,kept"/>
            </actions>
        </data>
        <data name="plot" format="png" from_work_dir="accuracy.png" label="${tool.name} on ${on_string}: accuracy against features kept"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="features" value="features.tsv" ftype="tsv"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <param name="ranker" value="forest"/>
            <param name="proteins" value="labelled.fasta"/>
            <param name="top" value="5"/>
            <output name="selected">
                <assert_contents>
                    <has_n_columns n="6"/>
                    <has_n_lines n="61"/>
                </assert_contents>
            </output>
            <output name="ranking">
                <assert_contents>
                    <has_line_matching expression=".*\tyes" n="5"/>
                    <has_n_lines n="26"/>
                </assert_contents>
            </output>
            <output name="plot">
                <assert_contents>
                    <has_image_width min="500"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="features" value="features.tsv" ftype="tsv"/>
            <param name="labels" value="predictions.tabular" ftype="tabular"/>
            <expand macro="refuses" cause="which column of"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Ranks the columns of a feature table by how much XGBoost or a random forest relies on them to tell your positives from your
negatives. It gives the ranking, the table reduced to the best columns, and a plot of accuracy against how many are kept.

**Measuring a selection**

The reduced table has seen your labels, so cross-validating it would flatter you, and tfpm evaluate refuses to. Give tfpm
evaluate the *full* table and the same selector instead: it then selects anew inside each fold.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
