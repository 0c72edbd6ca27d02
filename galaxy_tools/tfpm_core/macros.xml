<macros>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.1</token>
    <token name="@DATABASE_FORMAT@">1</token>
    <token name="@THREADS@">--threads \${GALAXY_SLOTS:-1}</token>

    <xml name="edam" token_operation="operation_1777">
        <edam_topics>
            <edam_topic>topic_0749</edam_topic>
            <edam_topic>topic_0080</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">tfpm-core</requirement>
            <yield/>
        </requirements>
        <version_command><![CDATA[tfpm --version]]></version_command>
    </xml>
    <xml name="blast">
        <requirement type="package" version="2.12.0">blast</requirement>
    </xml>
    <xml name="hhsuite">
        <requirement type="package" version="3.3.0">hhsuite</requirement>
    </xml>
    <xml name="mmseqs2">
        <requirement type="package" version="14.7e284">mmseqs2</requirement>
    </xml>

    <!-- Inputs are linked under plain names, so that messages name them readably. -->
    <token name="@LINK_PROTEINS@"><![CDATA[ln -s '$proteins' proteins &&]]></token>
    <xml name="proteins">
        <param name="proteins" type="data" format="fasta,fasta.gz" label="Protein sequences" help="A protein FASTA, from a few sequences to a metagenome."/>
    </xml>
    <xml name="profiles" token_help="From tfpm PSI-BLAST profiles or tfpm HHblits profiles, run on the same proteins." token_optional="false">
        <param argument="--profiles" type="data" format="npz" optional="@OPTIONAL@" label="Profiles" help="@HELP@"/>
    </xml>
    <xml name="features" token_optional="false" token_help="From tfpm features, or your own with datatype tsv or csv: a column id, then numbers.">
        <param argument="--features" type="data" format="tsv,csv" optional="@OPTIONAL@" label="Feature table" help="@HELP@"/>
    </xml>
    <xml name="labels">
        <param argument="--labels" type="data" format="tabular,tsv,csv" label="Labels" help="Two columns: the protein's id, and 1 or 0. NA leaves a protein out."/>
    </xml>

    <token name="@LABELLED@"><![CDATA[
        #if $labelled.given == 'table'
            '$labelled.proteins' --labels '$labelled.labels'
        #else
            --positive '$labelled.positive' --negative '$labelled.negative'
        #end if
    ]]></token>
    <xml name="labelled">
        <conditional name="labelled">
            <param name="given" type="select" label="Your labels are">
                <option value="table" selected="true">A table of ids and labels</option>
                <option value="files">Two FASTA files: positives and negatives</option>
            </param>
            <when value="table">
                <expand macro="proteins"/>
                <expand macro="labels"/>
            </when>
            <when value="files">
                <param argument="--positive" type="data" format="fasta,fasta.gz" label="Positive proteins"/>
                <param argument="--negative" type="data" format="fasta,fasta.gz" label="Negative proteins"/>
            </when>
        </conditional>
    </xml>
    <xml name="task" token_label="A positive protein is">
        <param argument="--task" type="select" label="@LABEL@">
            <option value="tf" selected="true">A transcription factor</option>
            <option value="dbp">A DNA binder</option>
            <option value="methyl">A transcription factor that prefers methylated DNA</option>
        </param>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" min="0" max="4000000000" value="0" label="Random seed"/>
    </xml>
    <xml name="rankers">
        <option value="xgboost">XGBoost importance</option>
        <option value="xgboost-splits">XGBoost split counts, nearest to Sang 2020</option>
        <option value="forest">Random-forest importance</option>
    </xml>
    <xml name="top">
        <param argument="--top" type="integer" min="1" optional="true" label="Features to keep" help="Leave empty to choose the number by cross-validation. Sang 2020 keeps 270 of 2,020."/>
    </xml>
    <xml name="alphabets">
        <option value="5">5 groups</option>
        <yield/>
        <option value="9">9 groups</option>
        <option value="11">11 groups</option>
        <option value="13">13 groups</option>
        <option value="20">All 20 amino acids</option>
    </xml>
    <xml name="covariances">
        <expand macro="profiles"/>
        <param argument="--method" type="select" multiple="true" optional="false" label="Parts">
            <option value="aac" selected="true">Composition (AAC)</option>
            <option value="act" selected="true">Auto-covariance (ACT)</option>
            <option value="cct" selected="true">Cross-covariance (CCT)</option>
        </param>
        <param argument="--max-lag" type="integer" min="1" max="100" value="5" label="Largest lag"/>
    </xml>

    <token name="@MODEL@"><![CDATA[
        #if $model.name == 'own'
            --model '$model.file'
            #if $model.profiles
                --profiles '$model.profiles'
            #end if
            #if $model.features
                --features '$model.features'
            #end if
        #else
            --model $model.name
            #if $model.name in ('pssm-cnn', 'hmmpred')
                --profiles '$model.profiles'
            #end if
        #end if
    ]]></token>
    <xml name="model">
        <conditional name="model">
            <param name="name" type="select" label="Model" help="The default is the most accurate, and needs nothing but the sequences.">
                <option value="default" selected="true">Default: DNA binding, transcription factors and methylation</option>
                <option value="pssm-cnn">PSSM + CNN (Nguyen 2022): transcription factors</option>
                <option value="rgdc-svm">RGDC + SVM (Nguyen 2022): methylation, for comparison only</option>
                <option value="hmmpred">HMMPred (Sang 2020): DNA binding</option>
                <option value="own">A model from tfpm train</option>
            </param>
            <when value="default"/>
            <when value="pssm-cnn">
                <expand macro="profiles" help="From tfpm PSI-BLAST profiles, run on the same proteins."/>
            </when>
            <when value="rgdc-svm"/>
            <when value="hmmpred">
                <expand macro="profiles" help="From tfpm HHblits profiles, run on the same proteins."/>
            </when>
            <when value="own">
                <param name="file" type="data" format="onnx" label="Model file"/>
                <expand macro="profiles" optional="true" help="Only if the model was trained on profiles."/>
                <expand macro="features" optional="true" help="Only if the model was trained on features of your own."/>
            </when>
        </conditional>
    </xml>

    <token name="@RECIPE@"><![CDATA[
        --classifier $recipe.classifier
        #if $recipe.source.kind == 'table'
            --features '$recipe.source.features'
        #else if $recipe.source.kind == 'profiles'
            --profiles '$recipe.source.profiles' --method $recipe.source.method --max-lag $recipe.source.max_lag
        #else
            --method rgdc
            #if $recipe.source.alphabet
                --alphabet $recipe.source.alphabet
            #end if
            #if str($recipe.source.gap)
                --gap $recipe.source.gap
            #end if
        #end if
        #if $recipe.selection.ranker != 'none'
            --ranker $recipe.selection.ranker
            #if str($recipe.selection.top)
                --top $recipe.selection.top
            #end if
        #end if
        #if str($recipe.c)
            --c $recipe.c
        #end if
        #if str($recipe.gamma)
            --gamma $recipe.gamma
        #end if
        --seed $recipe.seed
    ]]></token>
    <xml name="recipe">
        <section name="recipe" title="Recipe" expanded="true">
            <conditional name="source">
                <param name="kind" type="select" label="Features">
                    <option value="rgdc" selected="true">Reduced g-gap dipeptides, from the sequences</option>
                    <option value="profiles">Composition and covariances of profiles</option>
                    <option value="table">A feature table</option>
                </param>
                <when value="rgdc">
                    <param argument="--alphabet" type="select" optional="true" label="Amino-acid alphabet" help="Leave empty for an SVM to try them all.">
                        <expand macro="alphabets">
                            <option value="8">8 groups</option>
                        </expand>
                    </param>
                    <param argument="--gap" type="integer" min="0" optional="true" label="Gap" help="Leave empty for an SVM to try 0 to 5."/>
                </when>
                <when value="profiles">
                    <expand macro="covariances"/>
                </when>
                <when value="table">
                    <expand macro="features"/>
                </when>
            </conditional>
            <conditional name="selection">
                <param argument="--ranker" type="select" label="Select features by">
                    <option value="none" selected="true">Keep them all</option>
                    <expand macro="rankers"/>
                </param>
                <when value="none"/>
                <when value="xgboost">
                    <expand macro="top"/>
                </when>
                <when value="xgboost-splits">
                    <expand macro="top"/>
                </when>
                <when value="forest">
                    <expand macro="top"/>
                </when>
            </conditional>
            <param argument="--classifier" type="select" label="Classifier">
                <option value="svm" selected="true">Support vector machine (SVM)</option>
                <option value="forest">Random forest</option>
                <option value="xgboost">XGBoost</option>
            </param>
            <param argument="--c" type="float" min="0.000001" optional="true" label="C of the SVM" help="Leave empty to search the paper's grid."/>
            <param argument="--gamma" type="float" min="0.000001" optional="true" label="Gamma of the SVM" help="Leave empty to search the paper's grid."/>
            <expand macro="seed"/>
        </section>
    </xml>

    <token name="@SEARCH@"><![CDATA[--rounds $advanced.rounds --evalue $advanced.evalue @THREADS@ -o profiles.npz
        #if $export
            --export exported
        #end if
    ]]></token>
    <xml name="prepared_database">
        <param name="entry" type="select" label="Database">
            <options from_data_table="tfpm_databases">
                <filter type="static_value" column="format" value="@DATABASE_FORMAT@"/>
                <yield/>
            </options>
            <validator type="no_options" message="None is installed. Ask your Galaxy's admin, or search a FASTA from your history."/>
        </param>
    </xml>
    <xml name="fast" tokens="checked">
        <param argument="--fast" type="boolean" truevalue="--fast" falsevalue="" checked="@CHECKED@" label="Fast search" help="MMseqs2 shortlists homologs for PSI-BLAST. Leave it off for PSI-BLAST's exact result, or for a database much larger than Swiss-Prot."/>
    </xml>
    <xml name="search_options" tokens="rounds,most,fewest">
        <param argument="--export" type="boolean" truevalue="true" falsevalue="" checked="false" label="Also output each profile in the program's own format"/>
        <section name="advanced" title="Search settings">
            <param argument="--rounds" type="integer" min="@FEWEST@" max="@MOST@" value="@ROUNDS@" label="Rounds"/>
            <param argument="--evalue" type="float" min="1e-100" value="0.001" label="E-value"/>
        </section>
    </xml>
    <xml name="profile_outputs" tokens="kind">
        <data name="profiles" format="npz" from_work_dir="profiles.npz" label="${tool.name} on ${on_string}"/>
        <collection name="exported" type="list" label="${tool.name} on ${on_string}: one file a protein">
            <discover_datasets pattern="(?P&lt;designation&gt;\d+)\.@KIND@" format="txt" directory="exported" sort_by="numeric_designation"/>
            <filter>export</filter>
        </collection>
    </xml>

    <token name="@ALL_COLUMNS@">id,length,status,dbp_probability,dbp_call,tf_probability,tf_call,family,region_start,region_end,methyl_probability,methyl_call,note,methyl_nearest_tf,methyl_nearest_class,subfamily,domains</token>
    <xml name="column_names" tokens="names">
        <action name="column_names" type="metadata" default="@NAMES@"/>
    </xml>
    <xml name="model_columns">
        <actions>
            <conditional name="model.name">
                <when value="default">
                    <expand macro="column_names" names="@ALL_COLUMNS@"/>
                </when>
                <when value="pssm-cnn">
                    <expand macro="column_names" names="id,length,status,tf_probability,tf_call,note"/>
                </when>
                <when value="rgdc-svm">
                    <expand macro="column_names" names="id,length,status,methyl_probability,methyl_call,note"/>
                </when>
                <when value="hmmpred">
                    <expand macro="column_names" names="id,length,status,dbp_probability,dbp_call,note"/>
                </when>
                <when value="own">
                    <expand macro="column_names" names="id,length,status,probability,call,note"/>
                </when>
            </conditional>
        </actions>
    </xml>

    <xml name="test_files">
        <conditional name="labelled">
            <param name="given" value="files"/>
            <param name="positive" value="train_positive.fasta"/>
            <param name="negative" value="train_negative.fasta"/>
        </conditional>
    </xml>
    <xml name="test_table">
        <conditional name="labelled">
            <param name="given" value="table"/>
            <param name="proteins" value="labelled.fasta"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
        </conditional>
    </xml>
    <xml name="refuses" tokens="cause">
        <assert_stderr>
            <has_text text="@CAUSE@"/>
        </assert_stderr>
    </xml>

    <token name="@CITE@"><![CDATA[
**What to cite**

Cite Nguyen 2022 for PSSM + CNN and RGDC + SVM, Sang 2020 for HMMPred and its features, and Yin 2017 for the
measurements behind the methylation calls. The references are below.
    ]]></token>
    <xml name="citations">
        <citations>
            <citation type="bibtex">@misc{nguyen2022, author = {Nguyen, Q. H. and Tran, H. V. and Nguyen, B. P. and Do, T. T. T.}, year = {2022}, title = {Identifying Transcription Factors That Prefer Binding to Methylated DNA Using Reduced G-Gap Dipeptide Composition}}</citation>
            <citation type="doi">10.1155/2020/1384749</citation>
            <citation type="doi">10.1126/science.aaj2239</citation>
        </citations>
    </xml>
</macros>
