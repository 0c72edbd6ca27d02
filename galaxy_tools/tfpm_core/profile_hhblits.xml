<tool id="tfpm_profile_hhblits" name="tfpm HHblits profiles" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>an HMM profile of each protein</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0296"/>
    <expand macro="requirements">
        <expand macro="hhsuite"/>
        <expand macro="mmseqs2"/>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_PROTEINS@
        tfpm profile proteins --engine hhblits
        #if $database.source == 'fasta'
            --database '$database.fasta' --fast
        #else if $database.source == 'site'
            --database '${str($database.entry.fields.path).removesuffix("_cs219")}'
        #else
            --database '$database.entry.fields.path'
            #if $database.source == 'prepared_fast'
                --fast
            #end if
        #end if
        @SEARCH@
    ]]></command>
    <inputs>
        <expand macro="proteins"/>
        <conditional name="database">
            <param name="source" type="select" label="Search" help="The fast search aligns homologs with MMseqs2, and is what the bundled HMMPred was trained on.">
                <option value="prepared_fast" selected="true">A database prepared for tfpm, fast</option>
                <option value="prepared">A database prepared for tfpm, with HHblits</option>
                <option value="site">One of this Galaxy's HH-suite databases, with HHblits</option>
                <option value="fasta">A protein FASTA from the history, fast</option>
            </param>
            <when value="prepared_fast">
                <expand macro="prepared_database"/>
            </when>
            <when value="prepared">
                <expand macro="prepared_database">
                    <filter type="static_value" column="engine" value="hhblits"/>
                </expand>
            </when>
            <when value="site">
                <param name="entry" type="select" label="Database" help="It must have alignments (a3m), as UniRef30 does.">
                    <options from_data_table="ffindex_indices">
                        <filter type="static_value" column="type" value="cs219"/>
                    </options>
                    <validator type="no_options" message="This Galaxy has no HH-suite database."/>
                </param>
            </when>
            <when value="fasta">
                <param name="fasta" type="data" format="fasta,fasta.gz" label="Proteins to search"/>
            </when>
        </conditional>
        <expand macro="search_options" rounds="4" fewest="1" most="8"/>
    </inputs>
    <outputs>
        <expand macro="profile_outputs" kind="hhm"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="proteins" value="queries.fasta"/>
            <conditional name="database">
                <param name="source" value="prepared"/>
                <param name="entry" value="small_hhblits"/>
            </conditional>
            <param name="export" value="true"/>
            <output name="profiles" ftype="npz">
                <metadata name="nfiles" value="5"/>
            </output>
            <output_collection name="exported" type="list" count="4">
                <element name="1">
                    <assert_contents>
                        <has_text text="LENG  160 match states"/>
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
                <param name="entry" value="small_hhsuite"/>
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
            </conditional>
            <assert_stderr>
                <has_text text="wrote profiles for 4 of 4"/>
            </assert_stderr>
        </test>
        <test expect_failure="true">
            <param name="proteins" value="dna.fasta"/>
            <conditional name="database">
                <param name="source" value="prepared_fast"/>
                <param name="entry" value="small_psiblast"/>
            </conditional>
            <expand macro="refuses" cause="holds nucleotide sequences"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Aligns each protein's homologs, and stores the frequency of each amino acid at each position as an HH-suite profile. The
archive feeds tfpm predict (model HMMPred), tfpm features and tfpm train. The default model of tfpm predict does not need it.

A search takes from under a second (fast) to many seconds a protein, so use the scale-out workflow for a proteome. Identical
sequences are searched once. A protein with no homolog gets the profile of its own sequence, and a note that appears in
its prediction.

**Which database?**

The bundled models expect a large, general one such as Swiss-Prot. A small FASTA gives shallow profiles and poor calls.

@CITE@
    ]]></help>
    <expand macro="citations"/>
</tool>
