<tool id="tfpm_profile_psiblast" name="tfpm PSI-BLAST profiles" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a PSSM of each protein</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0296"/>
    <expand macro="requirements">
        <expand macro="blast"/>
        <expand macro="mmseqs2"/>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_PROTEINS@
        tfpm profile proteins --engine psiblast
        #if $database.source == 'fasta'
            --database '$database.fasta'
        #else if $database.source == 'history'
            --database '$database.blastdb.extra_files_path/blastdb'
        #else
            --database '$database.entry.fields.path'
        #end if
        $database.fast @SEARCH@
    ]]></command>
    <inputs>
        <expand macro="proteins"/>
        <conditional name="database">
            <param name="source" type="select" label="Search">
                <option value="prepared" selected="true">A database prepared for tfpm</option>
                <option value="site">One of this Galaxy's protein BLAST databases</option>
                <option value="fasta">A protein FASTA from the history</option>
                <option value="history">A protein BLAST database from the history</option>
            </param>
            <when value="prepared">
                <expand macro="prepared_database">
                    <filter type="static_value" column="engine" value="psiblast"/>
                </expand>
                <expand macro="fast" checked="true"/>
            </when>
            <when value="site">
                <param name="entry" type="select" label="Database">
                    <options from_data_table="blastdb_p"/>
                    <validator type="no_options" message="This Galaxy has no protein BLAST database."/>
                </param>
                <expand macro="fast" checked="false"/>
            </when>
            <when value="fasta">
                <param name="fasta" type="data" format="fasta,fasta.gz" label="Proteins to search"/>
                <expand macro="fast" checked="true"/>
            </when>
            <when value="history">
                <param name="blastdb" type="data" format="blastdbp,blastdbp5" label="Database"/>
                <expand macro="fast" checked="false"/>
            </when>
        </conditional>
        <expand macro="search_options" rounds="3" fewest="2" most="20"/>
    </inputs>
    <outputs>
        <expand macro="profile_outputs" kind="pssm"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="database">
                <param name="source" value="prepared"/>
                <param name="entry" value="small_psiblast"/>
                <param name="fast" value="false"/>
            </conditional>
            <param name="export" value="true"/>
            <output name="profiles" ftype="npz">
                <metadata name="nfiles" value="5"/>
            </output>
            <output_collection name="exported" type="list" count="4">
                <element name="1">
                    <assert_contents>
                        <has_line_matching expression=" +160 S( +-?\d+){40} .*"/>
                    </assert_contents>
                </element>
            </output_collection>
            <assert_stderr>
                <has_text text="1 with a warning: GFP (no homolog found"/>
            </assert_stderr>
        </test>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="database">
                <param name="source" value="site"/>
                <param name="entry" value="small_blast"/>
                <param name="fast" value="false"/>
            </conditional>
            <section name="advanced">
                <param name="rounds" value="2"/>
            </section>
            <assert_stderr>
                <has_text text="wrote profiles for 4 of 4"/>
            </assert_stderr>
        </test>
        <test expect_num_outputs="1">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="database">
                <param name="source" value="fasta"/>
                <param name="fasta" value="database.fasta"/>
                <param name="fast" value="true"/>
            </conditional>
            <assert_stderr>
                <has_text text="wrote profiles for 4 of 4"/>
            </assert_stderr>
        </test>
        <test expect_failure="true">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="database">
                <param name="source" value="fasta"/>
                <param name="fasta" value="dna.fasta"/>
            </conditional>
            <expand macro="refuses" cause="holds nucleotide sequences"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Searches each protein against a database with PSI-BLAST, and stores how conserved each position is as a position-specific
scoring matrix (PSSM). The archive feeds tfpm predict (model PSSM + CNN), tfpm features and tfpm train. The default
model of tfpm predict does not need it.

A search takes from under a second (fast) to many seconds a protein, so use the scale-out workflow for a proteome. Identical
sequences are searched once. A protein with no homolog gets the profile of its own sequence, and a note that appears in
its prediction.

**Which database?**

The bundled models expect a large, general one such as Swiss-Prot. A small FASTA gives shallow profiles and poor calls.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
