"""Offline experiments on one question: did it improve, or did the measure move?"""
