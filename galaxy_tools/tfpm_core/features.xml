<tool id="tfpm_features" name="tfpm features" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describe each protein by a row of numbers</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3937"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_PROTEINS@
        tfpm features proteins
        #if $source.kind == 'rgdc'
            --method rgdc --alphabet $source.alphabet --gap $source.gap
        #else
            --profiles '$source.profiles' --method $source.method --max-lag $source.max_lag
        #end if
        -o features.tsv
    ]]></command>
    <inputs>
        <expand macro="proteins"/>
        <conditional name="source">
            <param name="kind" type="select" label="Features">
                <option value="rgdc" selected="true">Reduced g-gap dipeptides, from the sequences</option>
                <option value="profiles">Composition and covariances of profiles</option>
            </param>
            <when value="rgdc">
                <param argument="--alphabet" type="select" label="Amino-acid alphabet">
                    <expand macro="alphabets">
                        <option value="8" selected="true">8 groups</option>
                    </expand>
                </param>
                <param argument="--gap" type="integer" min="0" value="3" label="Gap" help="Residues between the two of a pair."/>
            </when>
            <when value="profiles">
                <expand macro="covariances"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="features" format="tsv" from_work_dir="features.tsv" label="${tool.name} on ${on_string}: feature table"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="source">
                <param name="kind" value="rgdc"/>
                <param name="alphabet" value="5"/>
                <param name="gap" value="0"/>
            </conditional>
            <output name="features">
                <assert_contents>
                    <has_n_columns n="26"/>
                    <has_line_matching expression="id\trgdc_op5_g0_G_G\t.*"/>
                    <has_line_matching expression="MAX\t0\.006289308\d*\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="source">
                <param name="kind" value="profiles"/>
                <param name="profiles" value="hmms.npz" ftype="npz"/>
                <param name="method" value="aac,act"/>
                <param name="max_lag" value="2"/>
            </conditional>
            <output name="features">
                <assert_contents>
                    <has_n_columns n="61"/>
                    <has_line_matching expression="GFP\t0\.033613445\d*\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="proteins" value="labelled.fasta"/>
            <conditional name="source">
                <param name="kind" value="profiles"/>
                <param name="profiles" value="hmms.npz" ftype="npz"/>
            </conditional>
            <expand macro="refuses" cause="has no profile of"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns each protein into a row of numbers, for tfpm select, train and evaluate, or for your own analysis.

- **Reduced g-gap dipeptides** (Nguyen 2022): amino acids are put in groups, and each column is the share of pairs of two
  groups that lie a fixed gap apart. With 8 groups there are 64 columns.
- **Composition and covariances** (Sang 2020): the mean of each of a profile's 20 columns (AAC), and how each varies with
  itself (ACT) and with the others (CCT) a few positions on. With a largest lag of 5 there are 2,020 columns.

A record that cannot be described keeps its row, with empty cells; the dataset's details say why.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
