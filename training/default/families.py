"""Which domain profiles mark which TF family, and how much a hit proves."""


def _by_profile(profiles_by_family: dict[str, str]) -> dict[str, str]:
    return {name: family for family, names in profiles_by_family.items() for name in names.split()}


# Families that the profile files lack: a member's name in the corpus, and its DNA-binding region.
# These are model-labelled, and each grows into a profile.
SEEDS = {
    "BES1": ("BZR1", 18, 105),
    "Leafy": ("LFY", 230, 390),
    "LOB": ("AS2", 7, 109),
    "NRF1": ("NRF1", 100, 285),
    "SRS": ("O65517", 90, 140),
    "ZF-HD": ("Q9SEZ1", 152, 215),
    "CII": ("P03042", 5, 80),
    "CitB": ("O34534", 150, 224),
    "ComK": ("P40396", 10, 160),
    "Cro": ("P03040", 0, 60),
    "CtsR": ("P37568", 2, 74),
    "FapR": ("A4IM62", 4, 66),
    "FlhD": ("A1W9V0", 0, 104),
    "HrcA": ("P25499", 0, 78),
    "Mor": ("P23848", 28, 120),
    "NikR": ("O58316", 0, 50),
    "NrdR": ("A0JVB0", 0, 48),
    "Ogr": ("P12551", 0, 50),
    "PurR": ("P37551", 0, 73),
    "ROK": ("P94490", 6, 80),
    "Ros": ("Q04152", 68, 138),
    "SorC": ("P39140", 2, 56),
    "Spo0A": ("P06534", 152, 262),
    "SpoIIID": ("P15281", 0, 82),
    "TrpR": ("O84171", 20, 94),
}

# A hit alone makes a TF. Names are CIS-BP's, or else the usual ones.
DECISIVE = {f"{name}_seed": name for name in SEEDS} | _by_profile(
    {
        "ABF1": "BAF1_ABF1",
        "AFT": "AFT",
        "AP-2": "TF_AP-2",
        "AP2": "AP2",
        "B3": "B3",
        "BBR": "GAGA_bind",
        "bHLH": "HLH",
        "bZIP": "bZIP_1 bZIP_2 bZIP_Maf",
        "CBF/NF-Y": "CBFB_NFYA",
        "CG-1": "CG-1",
        "Copper fist": "Copper-fist",
        "CSL": "LAG1-DNAbind",
        "CUT": "CUT",
        "DM": "DM",
        "Dof": "zf-Dof",
        "E2F": "E2F_TDP",
        "EBF1": "COE1_DBD",
        "EIN3": "EIN3",
        "Ets": "Ets",
        "Forkhead": "Forkhead",
        "GATA": "GATA",
        "GCM": "GCM",
        "GCR1": "GCR1_C",
        "Grainyhead": "CP2",
        "GRAS": "GRAS",
        "GTF2I-like": "GTF2I",
        "Homeodomain": "Homeobox WUS-HB",
        "HSF": "HSF_DNA-bind",
        "IRF": "IRF",
        "MADF": "MADF_DNA_bdg Trihelix",
        "MADS box": "SRF-TF",
        "MATalpha_HMGbox": "MATalpha_HMGbox",
        "Myb/SANT": "G2-like",
        "NAC/NAM": "NAM",
        "Ndt80/PhoG": "NDT80_PhoG",
        "Nuclear receptor": "zf-C4",
        "p53": "P53",
        "Paired box": "PAX",
        "PLATZ": "PLATZ",
        "POU": "Pou",
        "Prospero": "HPD",
        "Rap1": "Rap1-DNA-bind",
        "Rel": "RHD_DNA_bind",
        "RFX": "RFX_DNA_binding",
        "Runt": "Runt",
        "RWP-RK": "RWP-RK",
        "S1FA": "S1FA",
        "SAND": "SAND",
        "SBP": "SBP",
        "STAT": "STAT_bind",
        "STE": "STE",
        "Storekeeper": "DUF573",
        "T-box": "T-box",
        "TCP": "TCP",
        "TCR/CxC": "TCR",
        "TEA": "TEA",
        "VHR1": "Vhr1",
        "VOZ": "VOZ",
        "Whirly": "Whirly",
        "WRKY": "WRKY",
        "Zinc cluster": "Zn_clus",
        "AraC": "HTH_AraC HTH_18",
        "ArgR": "Arg_repressor",
        "ArsR": "HTH_5 HTH_20",
        "AsnC": "HTH_AsnC-type",
        "BlaI": "Penicillinase_R",
        "Crp": "Crp HTH_Crp_2",
        "CsoR": "Trns_repr_metal",
        "DeoR": "HTH_DeoR",
        "DtxR": "Fe_dep_repress",
        "Fis": "HTH_8 HTH_50",
        "Fur": "FUR",
        "GntR": "GntR",
        "HxlR": "HxlR",
        "IclR": "HTH_IclR",
        "LacI": "LacI",
        "LexA": "LexA_DNA_bind",
        "LuxR": "GerE",
        "LysR": "HTH_1",
        "LytTR": "LytTR",
        "MarR": "MarR MarR_2",
        "MerR": "MerR MerR_1",
        "Mga": "Mga",
        "MraZ": "MraZ",
        "OmpR": "Trans_reg_C",
        "PaaX": "PaaX",
        "PadR": "PadR",
        "PucR": "HTH_30",
        "Rex": "Put_DNA-bind_N",
        "RpiR": "HTH_6",
        "Rrf2": "Rrf2",
        "Sigma 54": "Sigma54_DBD",
        "Sigma 70": "Sigma70_r2 Sigma70_r3 Sigma70_r4 Sigma70_ECF",
        "TetR": "TetR_N",
        "TrmB": "TrmB",
        "WhiA": "HTH_WhiA",
        "WhiB": "Whib",
        "Xre": "HTH_3 HTH_19 HTH_26",
    }
)

# Found in TFs and in other proteins alike: the rest of the evidence decides.
SUGGESTIVE = _by_profile(
    {
        "APSES": "KilA-N",
        "ARID/BRIGHT": "ARID",
        "AT hook": "AT_hook",
        "BED ZF": "zf-BED",
        "Brinker": "BrkDBD",
        "C2H2 ZF": "zf-C2H2 zf-C2H2_4",
        "C2HC ZF": "zf-C2HC",
        "CENPB": "CENP-B_N HTH_Tnp_Tc5",
        "CSD": "CSD",
        "CxxC": "zf-CXXC",
        "FAR1": "FAR1",
        "FLYWCH": "FLYWCH",
        "MBD": "MBD",
        "mTERF": "mTERF",
        "Myb/SANT": "Myb_DNA-binding",
        "NFX": "zf-NF-X1",
        "Pipsqueak": "HTH_psq",
        "SMAD": "MH1",
        "Sox": "HMG_box",
        "TBP": "TBP",
        "THAP finger": "THAP",
        "WRC": "WRC",
        "AbrB": "MazE_antitoxin",
        "CopG": "RHH_1 RHH_5",
        # helix-turn-helix folds that several families share
        "unknown": "HTH_10 HTH_11 HTH_24 HTH_25 HTH_34 HTH_41 HTH_45 Sigma70_r4_2",
    }
)

FAMILY_OF_PROFILE = DECISIVE | SUGGESTIVE

# CIS-BP names these combinations of domains.
COMPOUND_FAMILIES = {
    frozenset(name.split(",")): name
    for name in ("CUT,Homeodomain", "Homeodomain,POU", "Homeodomain,Paired box")
}

FAMILIES = sorted({*FAMILY_OF_PROFILE.values(), *COMPOUND_FAMILIES.values()})

# Helix-turn-helix domains of transposases and resolvases, which resemble those of TFs.
OF_MOBILE_ELEMENTS = frozenset(
    "HTH_7 HTH_21 HTH_28 HTH_29 HTH_32 HTH_33 HTH_38 HTH_Tnp_1_2 HTH_Tnp_4 HTH_Tnp_IS1 "
    "HTH_Tnp_ISL3 HTH_Tnp_Tc3_2".split()
)

# Profiles that do not show that a protein binds DNA.
NOT_DNA_BINDING = frozenset(
    "RRM_1 zf-CCCH zf-C2H2 zf-C2H2_4 zf-C2H2_8 zf-C2H2_11 zf-C2H2_12 zf-C2HC zf-NF-X1 CSD "
    "Myb_DNA-binding mTERF Neocarzinostat PemK_toxin UTRA AraR_C NusA_N ABC_tran_CTD HHH ResIII "
    "DEAD_2 LUG SAP ULT DNC VARL NOZZLE STAT HRT Alfin-like HTH_9 HTH_51 HTH_57 HTH_40 DUF4413 "
    "IBD FtsK_SpoIIIE N6_Mtase Eco57I H2TH UPF0122 HTH_45 HTH_24 HTH_11 WRC".split()
)
