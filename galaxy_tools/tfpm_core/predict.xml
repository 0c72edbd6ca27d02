<tool id="tfpm_predict" name="tfpm predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>DNA binders, transcription factors and methylation preference</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_PROTEINS@
        tfpm predict proteins
        @MODEL@
        #if 'tf_fasta' in $extras
            --tf-fasta tfs.fasta
        #end if
        #if 'dbp_fasta' in $extras
            --dbp-fasta binders.fasta
        #end if
        #if 'gff3' in $extras
            --gff3 regions.gff3
        #end if
        @THREADS@ -o predictions.tsv
    ]]></command>
    <inputs>
        <expand macro="proteins"/>
        <expand macro="model"/>
        <param name="extras" type="select" display="checkboxes" multiple="true" optional="true" label="Also output">
            <option value="tf_fasta">The transcription factors, as FASTA</option>
            <option value="dbp_fasta">The DNA binders, as FASTA</option>
            <option value="gff3">The transcription factors' domains, as GFF3 (default model)</option>
        </param>
    </inputs>
    <outputs>
        <data name="predictions" format="tabular" from_work_dir="predictions.tsv" label="${tool.name} on ${on_string}: predictions">
            <expand macro="model_columns"/>
        </data>
        <data name="tf_fasta" format="fasta" from_work_dir="tfs.fasta" label="${tool.name} on ${on_string}: transcription factors">
            <filter>extras and 'tf_fasta' in extras</filter>
        </data>
        <data name="dbp_fasta" format="fasta" from_work_dir="binders.fasta" label="${tool.name} on ${on_string}: DNA binders">
            <filter>extras and 'dbp_fasta' in extras</filter>
        </data>
        <data name="gff3" format="gff3" from_work_dir="regions.gff3" label="${tool.name} on ${on_string}: domains">
            <filter>extras and 'gff3' in extras</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="proteins" value="queries.fasta.gz" ftype="fasta.gz"/>
            <param name="extras" value="tf_fasta,dbp_fasta,gff3"/>
            <output name="predictions">
                <metadata name="column_names" value="@ALL_COLUMNS@"/>
                <assert_contents>
                    <has_n_lines n="5"/>
                    <has_line_matching expression="MAX\t160\tok\t[0-9.]+\tyes\t[0-9.]+\tyes\tbHLH\t\d+\t\d+\t[0-9.]+\tunmethylated\t.*\tHLH:\d+-\d+:.*"/>
                    <has_line_matching expression="HBB\t147\tok\t[0-9.]+\tno\t[0-9.]+\tno\t*"/>
                </assert_contents>
            </output>
            <output name="tf_fasta">
                <assert_contents>
                    <has_text text="&gt;" n="1"/>
                    <has_text text="&gt;MAX"/>
                </assert_contents>
            </output>
            <output name="dbp_fasta">
                <assert_contents>
                    <has_text text="&gt;MAX"/>
                    <not_has_text text="&gt;HBB"/>
                </assert_contents>
            </output>
            <output name="gff3">
                <assert_contents>
                    <has_line_matching expression="MAX\ttfpm-core\tpolypeptide_domain\t.*family=bHLH.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="model">
                <param name="name" value="hmmpred"/>
                <param name="profiles" value="hmms.npz" ftype="npz"/>
            </conditional>
            <output name="predictions">
                <assert_contents>
                    <has_line_matching expression="id\tlength\tstatus\tdbp_probability\tdbp_call\tnote"/>
                    <has_line_matching expression="GFP\t238\twarning\t[0-9.]+\t(yes|no)\tno homolog found.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="model">
                <param name="name" value="own"/>
                <param name="file" value="model.onnx" ftype="onnx"/>
            </conditional>
            <output name="predictions">
                <assert_contents>
                    <has_line_matching expression="MAX\t160\tok\t[0-9.]+\tyes\t"/>
                    <has_n_columns n="6"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="proteins" value="dna.fasta"/>
            <expand macro="refuses" cause="holds nucleotide sequences"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

For each protein it says whether it binds DNA and whether it is a transcription factor (TF). For each TF it gives the
family, the domains behind it, and whether methylation of a CpG in its site is likely to strengthen binding.

**What goes in**

A protein FASTA from any kingdom. Lower case, stop signs and alignment gaps are fine. Translate nucleotides first.

**What comes out**

One row for every record, in the order of the input.

====================================== ==========================================================================
Column                                 Meaning
====================================== ==========================================================================
id, length                             The header's first word, and the residues scored
status, note                           ok, warning or skipped, and why
dbp_probability, dbp_call              Does it bind DNA? Every TF does
tf_probability, tf_call                Is it a TF?
family                                 Such as Homeodomain, C2H2 ZF, WRKY or LysR; unknown if no domain names one
region_start, region_end               The DNA-binding region, as its domains were aligned
methyl_probability                     That methylation of a CpG in its site strengthens binding
methyl_call                            methylated, unmethylated, indifferent, or unknown if no measured TF is alike
methyl_nearest_tf                      The most similar human TF that Yin and others (2017) measured
methyl_nearest_class                   What they measured for it
subfamily                              A finer name, such as KRAB or ECF; for plants, PlantTFDB's (ERF, HD-ZIP)
domains                                Each domain as name:start-end:E-value
====================================== ==========================================================================

**How far to trust it**

Tested with close relatives kept out of training, the default model made 29 wrong TF calls among 5,995 yeast proteins,
and 28 among 3,957 of E. coli. Over eight in ten proteins given 0.9 are TFs. DNA binding outside TFs is less sure:
novel enzymes that act on DNA are often missed. A fragment is found only if it holds the DNA-binding domain. Methylation
calls are inferred from measured human TFs, and three in four are right, so treat them as leads to test.

The other models are those of two papers, and answer one question each. PSSM + CNN and HMMPred need profiles of the
same proteins. RGDC + SVM answers only for TFs, is much weaker than the default on measured labels, and is here for comparison.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
